- name: table
  description: A dining table on four legs.
  synonyms: [dining table, kitchen table, 桌子, 餐桌, 饭桌]
  size: [1.6, 0.75, 0.9]
  tags: [table]
  main: [wood]
  source_file: scripts/tables.py
- name: desk
  description: A desk with drawers on its right.
  synonyms: [writing table, office desk, workstation, 书桌, 办公桌, 写字台]
  size: [1.3, 0.75, 0.65]
  tags: [desk]
  main: [wood]
  access: {front: 0.75}
  source_file: scripts/tables.py
- name: chair
  description: A wooden dining chair.
  synonyms: [seat, dining chair, 椅子, 餐椅]
  size: [0.45, 0.88, 0.5]
  tags: [chair]
  main: [seat]
  source_file: scripts/seats.py
- name: sofa
  description: An upholstered sofa. A wider one has more seats.
  synonyms: [couch, settee, loveseat, 沙发]
  size: [2.1, 0.85, 0.9]
  tags: [sofa]
  main: [fabric, upholstery]
  access: {front: 0.35}
  source_file: scripts/seats.py
- name: bed
  description: A double bed with its headboard at the back. Under 1.2 m wide it is a single.
  synonyms: [double bed, single bed, 床, 双人床, 单人床]
  size: [1.6, 1, 2.1]
  tags: [bed]
  main: [bedding, duvet]
  access: {left: 0.6, right: 0.6}
  source_file: scripts/bedroom.py
- name: nightstand
  description: A bedside table with two drawers.
  synonyms: [bedside table, night table, 床头柜]
  size: [0.45, 0.55, 0.4]
  tags: [nightstand]
  main: [case]
  source_file: scripts/bedroom.py
- name: wardrobe
  description: A tall cupboard for clothes. A wider one has more doors.
  synonyms: [closet, armoire, 衣柜, 衣橱]
  size: [1.2, 2, 0.6]
  tags: [wardrobe]
  main: [case]
  access: {front: 0.6}
  source_file: scripts/bedroom.py
- name: shelf
  description: An open bookcase. A taller one has more boards.
  synonyms: [bookcase, bookshelf, shelving, 书架, 书柜, 架子]
  size: [0.8, 1.8, 0.3]
  tags: [shelf]
  main: [wood]
  access: {front: 0.6}
  source_file: scripts/living.py
- name: lamp
  description: A table lamp with a shade, which gives light. A height of 1.6 makes a floor lamp.
  synonyms: [table lamp, floor lamp, 台灯, 落地灯, 灯]
  size: [0.26, 0.45, 0.26]
  parameters:
    lumens: {default: 600.0, min: 0, max: 100000, description: Its light. 0 switches it off.}
  tags: [lamp]
  main: [shade]
  source_file: scripts/props.py
- name: plant
  description: A house plant in a pot.
  synonyms: [potted plant, houseplant, 盆栽, 植物, 绿植]
  size: [0.6, 1.1, 0.6]
  tags: [plant]
  main: [pot]
  source_file: scripts/props.py
- name: cup
  description: A hollow mug with a handle.
  synonyms: [mug, 杯子, 马克杯, 水杯]
  size: [0.11, 0.095, 0.08]
  tags: [cup]
  source_file: scripts/props.py
- name: rack
  description: A warehouse rack with open decks. A taller one has more.
  synonyms: [pallet rack, racking, storage rack, 货架]
  size: [2, 2.5, 1]
  tags: [rack]
  main: [decks]
  access: {front: 0.9}
  source_file: scripts/works.py
- name: pallet
  description: A wooden Euro pallet.
  synonyms: [skid, 托盘, 栈板]
  size: [1.2, 0.144, 0.8]
  tags: [pallet]
  main: [boards]
  source_file: scripts/works.py
- name: stairs
  description: A straight flight that rises toward -Z, in steps of about 18 cm.
  synonyms: [staircase, steps, stair, 楼梯, 台阶]
  size: [1, 3, 4.5]
  tags: [stairs]
  main: [steps]
  source_file: scripts/works.py
- name: armchair
  description: An upholstered armchair.
  synonyms: [easy chair, lounge chair, club chair, 扶手椅, 单人沙发, 休闲椅]
  size: [0.85, 0.85, 0.85]
  tags: [armchair]
  main: [fabric, upholstery]
  access: {front: 0.35}
  source_file: scripts/seats.py
- name: stool
  description: A round stool. A height of 0.75 makes a bar stool.
  synonyms: [bar stool, 凳子, 圆凳, 吧台凳]
  size: [0.36, 0.45, 0.36]
  tags: [stool]
  main: [seat]
  source_file: scripts/seats.py
- name: office_chair
  description: A swivel chair with arms, on castors.
  synonyms: [desk chair, swivel chair, task chair, 办公椅, 转椅, 电脑椅]
  size: [0.62, 1.02, 0.62]
  tags: [office_chair]
  main: [fabric, upholstery]
  source_file: scripts/seats.py
- name: coffee_table
  description: A low table to stand before a sofa. A small one is a side table.
  synonyms: [side table, end table, low table, 茶几, 咖啡桌, 边几]
  size: [1.1, 0.42, 0.6]
  parameters:
    round: {default: false, description: Round or oval.}
  tags: [coffee_table]
  main: [top]
  source_file: scripts/tables.py
- name: dresser
  description: A chest of drawers. A larger one has more.
  synonyms: [chest of drawers, bureau, commode, 斗柜, 五斗柜, 抽屉柜]
  size: [1.2, 0.8, 0.45]
  tags: [dresser]
  main: [case]
  access: {front: 0.6}
  source_file: scripts/bedroom.py
- name: cabinet
  description: A cupboard on legs. A wider one has more doors, and a height of 0.5 makes a TV stand.
  synonyms: [sideboard, cupboard, credenza, tv stand, tv unit, 柜子, 餐边柜, 电视柜, 储物柜]
  size: [0.9, 0.8, 0.42]
  tags: [cabinet]
  main: [case]
  access: {front: 0.6}
  source_file: scripts/living.py
- name: tv
  description: A 55 inch television, to hang on a wall or stand on a cabinet.
  synonyms: [television, screen, monitor, 电视, 电视机, 显示器]
  size: [1.23, 0.76, 0.1]
  tags: [tv]
  elevation: 0.9
  source_file: scripts/living.py
- name: rug
  description: A rug, which other things may stand on.
  synonyms: [carpet, mat, runner, 地毯, 地垫]
  size: [2, 0.01, 1.4]
  parameters:
    border: {default: true, description: Whether it has a darker edge.}
  tags: [rug]
  source_file: scripts/living.py
- name: picture
  description: A framed picture for a wall.
  synonyms: [painting, artwork, wall art, poster, photo, 画, 挂画, 装饰画, 相框]
  size: [0.8, 0.6, 0.03]
  parameters:
    image: {type: file, default: "", description: "Your own image, cropped to fit the frame."}
  tags: [picture]
  main: [frame]
  elevation: 1.25
  source_file: scripts/hangings.py
- name: mirror
  description: A wall mirror. Place a full-length one with an elevation of 0.2.
  synonyms: [looking glass, 镜子, 浴室镜, 穿衣镜]
  size: [0.6, 0.8, 0.025]
  parameters:
    round: {default: false, description: Round or oval.}
  tags: [mirror]
  main: [frame]
  elevation: 1.1
  source_file: scripts/hangings.py
- name: curtain
  description: A pair of curtains on a pole. Place it against a window.
  synonyms: [curtains, drapes, 窗帘, 帘子]
  size: [1.9, 2.3, 0.14]
  parameters:
    open: {default: 0.65, min: 0, max: 1, description: The share of its width that is uncovered. 0 closes it.}
  tags: [curtain]
  main: [fabric]
  elevation: 0.02
  source_file: scripts/hangings.py
- name: radiator
  description: A column radiator for a wall, low enough to go under a window.
  synonyms: [heater, heating, 暖气片, 散热器, 暖气]
  size: [1, 0.6, 0.1]
  tags: [radiator]
  elevation: 0.15
  source_file: scripts/hangings.py
- name: counter
  description: A kitchen base unit with a worktop. A longer one has more doors. Set side by side with a sink, stove or dishwasher, it makes one run.
  synonyms: [kitchen counter, worktop, countertop, base cabinet, kitchen unit, kitchen island, 橱柜, 地柜, 操作台, 台面]
  size: [0.6, 0.9, 0.6]
  parameters:
    drawers: {default: false, description: Drawers in place of doors.}
    accessible: {default: false, description: "For a wheelchair: open below, for the knees."}
  tags: [counter]
  main: [fronts, doors]
  access: {front: 0.9}
  source_file: scripts/kitchen.py
- name: wall_cabinet
  description: A kitchen cupboard that hangs above a counter. A wider one has more doors.
  synonyms: [upper cabinet, wall cupboard, wall unit, 吊柜, 壁柜]
  size: [0.6, 0.7, 0.35]
  tags: [wall_cabinet]
  main: [fronts, doors]
  elevation: 1.45
  source_file: scripts/kitchen.py
- name: hood
  description: A kitchen extractor that hangs above a stove.
  synonyms: [extractor, range hood, cooker hood, 油烟机, 抽油烟机]
  size: [0.6, 0.6, 0.5]
  tags: [hood]
  main: [steel]
  elevation: 1.55
  source_file: scripts/kitchen.py
- name: fridge
  description: A kitchen fridge with a freezer below. From 0.8 m wide its doors are side by side.
  synonyms: [refrigerator, freezer, 冰箱, 冰柜]
  size: [0.6, 1.85, 0.65]
  tags: [fridge]
  access: {front: 0.9}
  source_file: scripts/kitchen.py
- name: stove
  description: A kitchen unit with an oven, and a hob in its worktop.
  synonyms: [cooker, oven, hob, cooktop, range, 灶台, 炉灶, 烤箱, 燃气灶]
  size: [0.6, 0.9, 0.6]
  parameters:
    accessible: {default: false, description: "For a wheelchair: a hob that is open below, with no oven."}
  tags: [stove]
  main: [fronts]
  access: {front: 0.9}
  source_file: scripts/kitchen.py
- name: sink
  description: A kitchen unit with a sink in its worktop. Its height is the worktop's.
  synonyms: [kitchen sink, 水槽, 洗菜盆, 洗碗池]
  size: [0.8, 0.9, 0.6]
  parameters:
    tap: {default: true, description: "Whether it has a tap, which stands above its height."}
    accessible: {default: false, description: "For a wheelchair: open below, for the knees."}
  tags: [sink]
  main: [fronts, doors]
  access: {front: 0.9}
  source_file: scripts/kitchen.py
- name: dishwasher
  description: A kitchen dishwasher under a worktop.
  synonyms: [dish washer, 洗碗机]
  size: [0.6, 0.9, 0.6]
  tags: [dishwasher]
  main: [door]
  access: {front: 0.9}
  source_file: scripts/kitchen.py
- name: washing_machine
  description: A front-loading washing machine.
  synonyms: [washer, dryer, laundry, 洗衣机, 烘干机]
  size: [0.6, 0.85, 0.6]
  tags: [washing_machine]
  access: {front: 0.7}
  source_file: scripts/kitchen.py
- name: toilet
  description: A bathroom toilet with its cistern at the back.
  synonyms: [wc, lavatory, loo, water closet, 马桶, 坐便器]
  size: [0.38, 0.8, 0.66]
  parameters:
    accessible: {default: false, description: "For a wheelchair: grab rails, which stand outside its width."}
  tags: [toilet]
  access: {front: 0.53}
  source_file: scripts/bath.py
- name: basin
  description: A bathroom washbasin on a cabinet. Its height is the rim's.
  synonyms: [washbasin, bathroom sink, vanity, 洗手盆, 洗脸盆, 洗手台, 浴室柜]
  size: [0.6, 0.85, 0.46]
  parameters:
    tap: {default: true, description: "Whether it has a tap, which stands above its height."}
    accessible: {default: false, description: "For a wheelchair: no cabinet, so the knees go under it."}
  tags: [basin]
  main: [bowl]
  access: {front: 0.6}
  source_file: scripts/bath.py
- name: shower
  description: A bathroom shower with a tray, glass screens and a door at the front.
  synonyms: [shower cubicle, shower stall, shower enclosure, 淋浴, 淋浴房, 花洒]
  size: [0.9, 2.1, 0.9]
  parameters:
    screens:
      default: both
      choices: [both, left, right, front, none]
      description: The sides that have glass, as seen from the front. All but none have the door.
    accessible: {default: false, description: "For a wheelchair: a level floor, a rail and a seat, and no screens."}
  tags: [shower]
  main: [tray]
  access: {front: 0.6}
  source_file: scripts/bath.py
- name: bathtub
  description: A bathroom tub with a long side at the back. Its height is the rim's.
  synonyms: [bath, tub, 浴缸, 浴盆]
  size: [1.7, 0.58, 0.75]
  parameters:
    tap: {default: true, description: "Whether it has a tap, which stands above its height."}
  tags: [bathtub]
  access: {front: 0.6}
  source_file: scripts/bath.py
- name: workbench
  description: A workshop bench with drawers and a shelf, on a steel frame.
  synonyms: [work bench, work table, assembly bench, 工作台, 钳工台]
  size: [1.8, 0.9, 0.75]
  tags: [workbench]
  main: [top]
  access: {front: 0.9}
  source_file: scripts/works.py
- name: machine
  description: An enclosed factory machine with doors, a control panel and a signal tower.
  synonyms: [cnc, mill, lathe, machine tool, equipment, 机床, 机器, 设备, 加工中心]
  size: [2, 2, 1.5]
  tags: [machine]
  main: [housing]
  access: {front: 1}
  source_file: scripts/works.py
- name: column
  description: A concrete column.
  synonyms: [pillar, post, pier, 柱子, 立柱, 柱]
  size: [0.4, 2.6, 0.4]
  parameters:
    round: {default: false, description: Round in place of square.}
  tags: [column]
  source_file: scripts/works.py
