- name: pipe
  description: A round pipe along a path, with bends. Its record gives its length.
  synonyms: [tube, piping, hose, conduit, cable, 管道, 管子, 水管]
  tags: [pipe, fixed]
  source_file: scripts/lines.py
  parameters:
    path:
      type: points
      default: [[0, 0], [3, 0]]
      description: "[x, y, z] points of its centre line, relative to its position. With [x, z] it lies on the floor."
    diameter: {default: 0.1, min: 0.0001, max: 100}
    bend_radius: &bend_radius
      type: length
      min: 0
      description: Of the centre line; at least half its width, or 0 for mitres. By default, what suits and fits.
    spacing: {type: length, default: 0, min: 0, description: "Between supports down to its own y = 0. With 0 it has none."}
- name: sweep
  description: Any profile drawn along a path, such as a duct, a cable tray, a rail or a kerb.
  synonyms: [duct, cable tray, rail, handrail, beam, kerb, moulding, extrusion, 扫掠, 风管, 桥架]
  tags: [fixed]
  source_file: scripts/lines.py
  parameters:
    path:
      type: points
      default: [[0, 0], [3, 0]]
      description: "[x, y, z] points, relative to its position. With [x, z] it lies on the floor."
    profile:
      type: points
      description: "[right, up] corners around the path, looking along it. By default a rectangle of width and height."
    width: {default: 0.2, min: 0.0001, max: 1000}
    height: {default: 0.2, min: 0.0001, max: 1000}
    bend_radius: *bend_radius
- name: conveyor
  description: A belt conveyor along a path, with curves and legs. Things rest on its belt.
  synonyms: [conveyor belt, belt, production line, 传送带, 输送机, 流水线]
  tags: [conveyor]
  source_file: scripts/lines.py
  parameters:
    path:
      type: points
      default: [[0, 0, 0], [4, 0, 0]]
      description: "[x, y, z] or [x, z] points on the floor, relative to its position. A higher y makes an incline."
    width: {default: 0.6, min: 0.02, max: 20, description: With its frame.}
    height: {default: 0.8, min: 0.02, max: 50, description: Of the belt above the path.}
    bend_radius: *bend_radius
    spacing: {type: length, default: 1.5, min: 0.05, description: The most between pairs of legs.}
- name: forklift
  description: A forklift truck, forks at its front. To test an aisle, measure a route of its width and height.
  synonyms: [fork lift, lift truck, forklift truck, stacker, 叉车]
  size: [1.2, 2.2, 3.4]
  tags: [vehicle]
- name: zone
  description: A marked area of floor, such as an aisle or a work cell. It is not solid, and can be kept clear.
  synonyms: [area, aisle, walkway, floor marking, work cell, bay, 区域, 通道]
  tags: [zone, marker]
  parameters:
    outline: {type: points, description: "[x, z] corners, relative to its position, in place of width and depth."}
    width: {default: 4, min: 0.01, max: 10000}
    depth: {default: 4, min: 0.01, max: 10000}
    keep_clear: {default: false, description: Whether what stands in it is reported as blocked.}
    headroom: {type: length, default: 2.1, min: 0.01, max: 1000, description: What passes above this is not in it.}
    color: {type: color, default: "#f2c200"}
