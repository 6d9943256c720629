// Made from messages.py and requests.py by scripts/body-types. Edit those, not this.

export type Version = 2
export type Cell = [number, number, number]
export type Point = [number, number, number]
export type Sighting = [string, number, number, number]
export type Reason = "cancelled" | "error" | "gone" | "no_room" | "no_route" | "not_carried" | "out_of_reach" | "protected" | "refused" | "shut_in" | "timeout" | "unsafe"
export type Capability = "person" | "scenery" | "sleep" | "tell" | "toss" | "wear" | "xray"
export type Message = Hello | Senses | Scenery | Joined | Result | Chat | Notice | Died | Left | Halted | Typed | Paused
export type Destination = Near | Column | Tunnel | Reach | Below | Away | Surface | Air | Land | Wild
export type Primitive = Walk | Centre | Dash | Strike | Shoot | Guard | Dig | Place | Eat | Wear | Sleep | Craft | Stoke | Unload | Toss | Give | Stow | Take | Scoop | Pour | Ignite
export type Request = Join | Run | Cancel | Watch | Protect | Tell | Show | Draw | Ping

export interface Hello {
  type: "hello"
  protocol: number
  body: string
  capabilities?: Array<string>
}

export interface Senses {
  type: "senses"
  position?: Point
  feet?: Cell
  on_ground?: boolean
  alive?: boolean
  health?: number
  hurt_by?: number | null
  food?: number
  air?: number
  head?: string
  touching?: string
  burning?: boolean
  sleeping?: boolean
  time?: number
  age?: number | null
  dimension?: string
  cover?: number
  peak?: Cell | null
  light?: number
  is_guarded?: boolean
  placed?: Array<Sighting>
  harmed?: Array<Sighting>
  refusals?: Array<Refusal>
  monsters?: Array<Entity>
  animals?: Array<Entity>
  drops?: Array<Entity>
  players?: Array<Entity>
  seen?: Array<Sighting>
  gone?: Array<Sighting>
  inventory?: Carried | null
  terrain?: Cube | null
  map?: Map | null
  load?: Load | null
}

export interface Refusal {
  centre: Cell
  radius: number
  is_spawn: boolean
}

export interface Entity {
  id: number
  name: string
  position: Point
  distance: number
  visible: boolean
  in_water?: boolean
  angry?: boolean
  spared?: boolean
  firing?: boolean
}

export interface Carried {
  stacks?: Array<Stack>
  worn?: Array<string>
  free?: number
}

export interface Stack {
  name: string
  count: number
  uses?: number | null
}

export interface Cube {
  centre?: Cell
  radius?: number
  cells?: string
}

export interface Map {
  palette?: Array<string>
  rows?: Array<string>
  land?: Array<boolean>
}

export interface Load {
  stall_p99_ms: number
  stall_max_ms: number
  rss_mb: number
}

export interface Scenery {
  type: "scenery"
  bot: Figure
  creatures?: Array<Figure>
  is_new?: boolean
  patches?: Array<Patch>
  route?: Array<Cell>
  target?: Cell | null
  digging?: Cell | null
  dug?: number
}

export interface Figure {
  id: number
  name: string
  position: Point
  yaw: number
  pitch: number
  width: number
  height: number
}

export interface Patch {
  corner: Cell
  looks: Array<Look>
  blocks: string
}

export interface Look {
  name: string
  boxes: Array<Array<number>>
}

export interface Joined {
  type: "joined"
  username: string
  catalogue: Catalogue
  world?: string
}

export interface Catalogue {
  version: string
  items: Array<string>
  blocks: Record<string, BlockFacts>
  recipes: Array<RecipeFacts>
  foods: Record<string, number>
  loot: Record<string, Array<string>>
}

export interface BlockFacts {
  drops: Array<string>
  tools: Array<string>
}

export interface RecipeFacts {
  item: string
  count: number
  grid: Array<Array<Array<string>>>
}

export interface Result {
  type: "result"
  id: number
  failure?: Failure | null
}

export interface Failure {
  reason: Reason
  detail: string
}

export interface Chat {
  type: "chat"
  text: string
}

export interface Notice {
  type: "notice"
  text: string
}

export interface Died {
  type: "died"
}

export interface Left {
  type: "left"
  cause: "kicked" | "lost" | "refused" | "version"
  detail: string
}

export interface Halted {
  type: "halted"
  cause: "kill_key" | "movement" | "silence"
}

export interface Typed {
  type: "typed"
  text: string
}

export interface Paused {
  type: "paused"
}

export interface Join {
  type: "join"
  fair: boolean
  smooth: boolean
}

export interface Run {
  type: "run"
  id: number
  seconds: number
  primitive: Primitive
}

export interface Walk {
  type: "walk"
  to: Destination
  scaffold: Array<string>
  avoid: Array<Cell>
  sprint: boolean
  life_at_stake: boolean
}

export interface Near {
  type: "near"
  cell: Cell
  within: number
}

export interface Column {
  type: "column"
  cell: Cell
  within: number
}

export interface Tunnel {
  type: "tunnel"
  cell: Cell
}

export interface Reach {
  type: "reach"
  cell: Cell
  within: number
}

export interface Below {
  type: "below"
  level: number
}

export interface Away {
  type: "away"
  cells: Array<Cell>
  distance: number
}

export interface Surface {
  type: "surface"
}

export interface Air {
  type: "air"
}

export interface Land {
  type: "land"
}

export interface Wild {
  type: "wild"
}

export interface Centre {
  type: "centre"
}

export interface Dash {
  type: "dash"
  cell: Cell
}

export interface Strike {
  type: "strike"
  entity: number
  weapon: string | null
  swing_ticks: number
  spacing: number
  chase: boolean
  sprint: boolean
}

export interface Shoot {
  type: "shoot"
  entity: number
}

export interface Guard {
  type: "guard"
  entity: number
  stare: boolean
}

export interface Dig {
  type: "dig"
  cell: Cell
  name: string | null
  reckless: boolean
}

export interface Place {
  type: "place"
  cell: Cell
  item: string
}

export interface Eat {
  type: "eat"
  item: string
}

export interface Wear {
  type: "wear"
  item: string
}

export interface Sleep {
  type: "sleep"
  cell: Cell
}

export interface Craft {
  type: "craft"
  grid: Array<Array<string | null>>
  times: number
  table: Cell | null
}

export interface Stoke {
  type: "stoke"
  cell: Cell
  item: string
  count: number
  fuel: string
  fuel_count: number
}

export interface Unload {
  type: "unload"
  cell: Cell
}

export interface Toss {
  type: "toss"
  items: Array<string>
  towards: Cell
}

export interface Give {
  type: "give"
  item: string
  count: number
  entity: number
}

export interface Stow {
  type: "stow"
  cell: Cell
  items: Array<[string, number]>
}

export interface Take {
  type: "take"
  cell: Cell
  items: Array<string>
}

export interface Scoop {
  type: "scoop"
  cell: Cell
  liquid: "lava" | "water"
}

export interface Pour {
  type: "pour"
  cell: Cell
  item: string
}

export interface Ignite {
  type: "ignite"
  cell: Cell
}

export interface Cancel {
  type: "cancel"
}

export interface Watch {
  type: "watch"
  blocks: Array<string>
}

export interface Protect {
  type: "protect"
  dimension: string
  boxes: Array<[Cell, Cell]>
  banned: Array<string>
  own: Array<Sighting>
}

export interface Tell {
  type: "tell"
  player: string
  text: string
}

export interface Show {
  type: "show"
  is_on: boolean
}

export interface Draw {
  type: "draw"
  lines: Array<string>
  is_disabled: boolean
}

export interface Ping {
  type: "ping"
}
