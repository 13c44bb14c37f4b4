- name: table
  description: A dining table on four legs.
  synonyms: [dining table, kitchen table, 桌子, 餐桌, 饭桌]
  size: [1.6, 0.75, 0.9]
  tags: [table]
  source_file: scripts/home.py
- name: desk
  description: A desk with drawers on its right.
  synonyms: [writing table, office desk, workstation, 书桌, 办公桌, 写字台]
  size: [1.3, 0.75, 0.65]
  tags: [desk]
  access: {front: 0.75}
  source_file: scripts/home.py
- name: chair
  description: A wooden dining chair.
  synonyms: [seat, dining chair, 椅子, 餐椅]
  size: [0.45, 0.88, 0.5]
  tags: [chair]
  source_file: scripts/home.py
- name: sofa
  description: An upholstered sofa. A wider one has more seats.
  synonyms: [couch, settee, loveseat, 沙发]
  size: [2.1, 0.85, 0.9]
  tags: [sofa]
  access: {front: 0.35}
  source_file: scripts/home.py
- name: bed
  description: A double bed with its headboard at the back. Under 1.2 m wide it is a single.
  synonyms: [double bed, single bed, 床, 双人床, 单人床]
  size: [1.6, 1, 2.1]
  tags: [bed]
  access: {left: 0.6, right: 0.6}
  source_file: scripts/home.py
- name: nightstand
  description: A bedside table with two drawers.
  synonyms: [bedside table, night table, 床头柜]
  size: [0.45, 0.55, 0.4]
  tags: [nightstand]
  source_file: scripts/home.py
- name: wardrobe
  description: A tall cupboard for clothes. A wider one has more doors.
  synonyms: [closet, armoire, 衣柜, 衣橱]
  size: [1.2, 2, 0.6]
  tags: [wardrobe]
  access: {front: 0.6}
  source_file: scripts/home.py
- name: shelf
  description: An open bookcase. A taller one has more boards.
  synonyms: [bookcase, bookshelf, shelving, 书架, 书柜, 架子]
  size: [0.8, 1.8, 0.3]
  tags: [shelf]
  access: {front: 0.6}
  source_file: scripts/home.py
- name: lamp
  description: A table lamp with a shade. A height of 1.6 makes a floor lamp.
  synonyms: [table lamp, floor lamp, 台灯, 落地灯, 灯]
  size: [0.26, 0.45, 0.26]
  tags: [lamp]
  source_file: scripts/props.py
- name: plant
  description: A house plant in a pot.
  synonyms: [potted plant, houseplant, 盆栽, 植物, 绿植]
  size: [0.6, 1.1, 0.6]
  tags: [plant]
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
  access: {front: 0.9}
  source_file: scripts/works.py
- name: pallet
  description: A wooden Euro pallet.
  synonyms: [skid, 托盘, 栈板]
  size: [1.2, 0.144, 0.8]
  tags: [pallet]
  source_file: scripts/works.py
- name: stairs
  description: A straight flight that rises toward -Z, in steps of about 18 cm.
  synonyms: [staircase, steps, stair, 楼梯, 台阶]
  size: [1, 3, 4.5]
  tags: [stairs]
  source_file: scripts/works.py
