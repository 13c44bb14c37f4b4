- name: building
  description: A floor plan of rooms that share walls. add_building makes one; update_object changes its height or roof.
  synonyms: [house, flat, apartment, floor plan, hall, tower, 建筑, 房子, 户型]
  tags: [building]
  source_file: scripts/kinds.py
  function: group
  follow: follow
  parameters:
    height: {default: 2.6, min: 0.5, max: 1000, description: From floor to ceiling. Levels are 0.1 further apart.}
    wall_thickness: {default: 0.12, min: 0.02, max: 1}
    roof: {default: none, choices: [none, flat, gable]}
    roof_pitch: {default: 30, min: 5, max: 60, description: "Of a gable roof, in degrees."}
    rooms: {type: array, description: "Rooms to add, as add_building takes them."}
    openings: {type: array, description: "Openings to add, as add_building takes them."}

- name: room
  description: A floor with walls. With a building as parent it joins that plan.
  synonyms: [bedroom, kitchen, bathroom, extension, 房间]
  tags: [room]
  source_file: scripts/kinds.py
  function: group
  follow: follow
  parameters:
    size: {type: points, description: "Inner [width, depth]. Default [4, 4]. When it grows, a neighbour gives way if it can."}
    width: {type: length, min: 0.3, max: 10000, description: The first of size alone.}
    depth: {type: length, min: 0.3, max: 10000, description: The second of size alone.}
    beside: {type: string, description: The room that it lies beside.}
    side:
      type: string
      choices: &sides [left, right, front, back]
      description: Of beside. With a new size alone, the wall that moves, so that the rooms behind it give way.
    align: {type: string, choices: [center, left, right, front, back, start, end], description: The end that is flush.}
    outline: {type: points, description: "Instead of size: [x, z] corners on the walls' centre lines, from the building's position."}
    use: {type: string, description: Such as bedroom or kitchen.}
    level: {type: integer, min: -20, max: 200}
    open_to: {type: array, description: "Rooms with no wall between, and sides (front...) with no outer wall."}
    height: {type: length, min: 0.5, max: 1000, description: Only outside a building. Default 2.6.}
    floor: {type: boolean, description: False leaves a void.}
    openings: {type: array, description: "Openings to add, as add_building takes them."}

- name: door
  description: A hinged door. With a building as parent it is set in a wall, and keeps its swing clear.
  synonyms: [entrance, 门]
  tags: [door]
  source_file: scripts/kinds.py
  follow: follow
  parameters:
    width: &width {default: 0.9, min: 0.2, max: 10000}
    height: &height {default: 2.1, min: 0.2, max: 1000}
    room: &room {type: string, description: The room whose wall it is in.}
    to: &to {type: string, description: The room on the other side.}
    wall: &wall {type: string, choices: *sides, description: "Instead of to: that side of room."}
    at: &at {type: points, description: "Instead of to: [x, z] on a wall, from the building's position."}
    offset: &offset {type: length, description: "From the wall's middle: +X on front and back, +Z on left and right."}
    sill: &sill {type: length, min: 0, description: "Its bottom above the floor. Default: door 0, window 0.9."}
    hinge: {default: left, choices: [left, right], description: Seen from room.}
    opens_into: &opens_into {type: string, description: "A room, or outside. Default: room, unless that is a hall."}
    open: {default: 0, type: degrees, min: 0, max: 90, description: How far it stands open. True is 90.}
    depth: &depth {default: 0.12, min: 0.02, max: 2, description: The plan sets it to the wall's thickness.}
    mount: &mount {default: free, choices: [free, inward, outward], description: The plan sets it.}

- name: sliding_door
  description: Two glazed panels, of which one slides. With a building as parent it is set in a wall.
  synonyms: [patio door, balcony door, 推拉门]
  tags: [door]
  source_file: scripts/kinds.py
  follow: follow
  parameters:
    width: {default: 1.6, min: 0.2, max: 10000}
    height: *height
    room: *room
    to: *to
    wall: *wall
    at: *at
    offset: *offset
    sill: *sill
    hinge: {default: left, choices: [left, right], description: "The side to which it slides, seen from room."}
    open: {default: 0, type: degrees, min: 0, max: 90, description: "From 0, shut, to 90 or true, fully open."}
    depth: *depth
    mount: *mount

- name: doorway
  description: A framed opening without a leaf. With a building as parent it is set in a wall.
  synonyms: [passage, arch, opening, 门洞]
  tags: [door]
  source_file: scripts/kinds.py
  follow: follow
  parameters:
    {width: *width, height: *height, room: *room, to: *to, wall: *wall, at: *at, offset: *offset, sill: *sill,
     depth: *depth, mount: *mount}

- name: window
  description: A glazed window. With a building as parent it is set in a wall.
  synonyms: [glazing, 窗, 窗户]
  tags: [window]
  source_file: scripts/kinds.py
  follow: follow
  parameters:
    width: {default: 1.2, min: 0.2, max: 10000}
    height: {default: 1.2, min: 0.2, max: 1000}
    room: *room
    to: *to
    wall: *wall
    at: *at
    offset: *offset
    sill: *sill
    depth: *depth
    mount: *mount
