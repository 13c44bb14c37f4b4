- name: terrain
  description: Hills from a seed or a heightmap, with flat pads for houses. What stands on it follows when it is remade.
  synonyms: [landscape, hills, ground, heightfield, mountain, land, 地形, 山丘]
  tags: [terrain, fixed]
  source_file: scripts/land.py
  follow: keep_on_the_ground
  parameters:
    width: {default: 100, min: 0.01, max: 10000}
    depth: {default: 100, min: 0.01, max: 10000}
    height: {default: 8, min: 0, max: 10000, description: From the lowest point to the highest.}
    seed: &seed {type: integer, default: 0, min: 0, description: Another seed gives another shape.}
    heightmap:
      type: file
      description: A grey image of 8 or 16 bits, in place of the seed. Black is 0, white is height, and its top is -Z.
    flats:
      type: array
      default: []
      description: "Level pads: [{center: [x, z], radius}], each with an optional height. By default, the land's there."
    hill_size: {type: length, min: 0.01, description: From one hilltop to the next. By default half its longer side.}
    cells:
      type: integer
      min: 1
      max: 1024
      description: Along its longer side. By default one a pixel or a metre, up to 256.
- name: road
  description: A road or footpath along a path. It lies on the terrain under it, and stays on it.
  synonyms: [street, path, track, trail, lane, driveway, 道路, 马路, 小路]
  tags: [road, rooted]
  source_file: scripts/land.py
  follow: keep_on_the_ground
  parameters:
    path: &path
      type: points
      default: [[0, 0], [10, 0]]
      description: "[x, z] or [x, y, z] points, relative to its position. On terrain, y does not count."
    width: {default: 4, min: 0.01, max: 200}
    height: {type: length, min: 0.001, max: 5, description: Of its surface above the ground. By default 2 to 6 cm.}
    bend_radius:
      type: length
      min: 0
      description: Of the centre line; at least half its width, or 0 for mitres. By default, what suits and fits.
    surface: {default: asphalt, choices: [asphalt, gravel, sand, stone, concrete]}
    drape: &drape {default: true, description: "With false it keeps the heights of its path, as a bridge does."}
- name: fence
  description: A fence, a railing or a machine guard along a path, with posts. On terrain it follows the ground.
  synonyms: [railing, guard, barrier, safety fence, enclosure, 围栏, 栅栏, 护栏]
  tags: [fence, rooted]
  source_file: scripts/land.py
  follow: keep_on_the_ground
  parameters:
    path: *path
    height: {default: 1.2, min: 0.05, max: 20}
    width: {default: 0.08, min: 0.005, max: 2, description: Of its posts.}
    bend_radius: {type: length, default: 0, min: 0, description: With 0 it has a post at each corner.}
    spacing: {type: length, default: 2, min: 0.05, description: The most between posts.}
    style: {default: rails, choices: [rails, pickets, guard], description: A guard is of steel bars.}
    drape: *drape
- name: gate
  description: An open gateway of two piers and a beam, for the gap in a fence. It may stand astride a road.
  synonyms: [gateway, archway, entrance, portal, 大门, 牌坊]
  tags: [gate, rooted]
  source_file: scripts/lines.py
  parameters:
    width: {default: 5.6, min: 0.5, max: 100, description: Over both piers. Each is as wide as it is deep.}
    height: {default: 3.8, min: 0.5, max: 100}
    depth: {default: 0.6, min: 0.05, max: 20}
- name: tree
  description: A tree whose shape varies by seed. Scatter it with duplicate_object.
  synonyms: [pine, fir, oak tree, bush, shrub, forest, 树, 树木, 松树]
  tags: [tree, rooted]
  source_file: scripts/nature.py
  parameters:
    height: {default: 5, min: 0.01, max: 200}
    seed: *seed
    type: {default: broadleaf, choices: [broadleaf, conifer, bush]}
    width: {type: length, min: 0.01, max: 200, description: Of its crown. By default it suits the height.}
- name: rock
  description: A boulder whose shape varies by seed. Scatter it with duplicate_object.
  synonyms: [boulder, stone, 岩石, 石头]
  tags: [rock, rooted]
  source_file: scripts/nature.py
  parameters:
    height: {default: 1, min: 0.001, max: 200}
    seed: *seed
    width: {type: length, min: 0.001, max: 500, description: By default it suits the height.}
