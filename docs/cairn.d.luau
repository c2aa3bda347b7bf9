-- The types of Cairn's Lua modules, for luau-lsp with the new solver. `cairn types` writes this file.

export type AxisMove = {
	position: { number },
	velocity: { number },
	on_floor: boolean,
	on_ceiling: boolean,
	on_wall: boolean,
	bumps: { Hit },
}

export type Blast = {
	entity_id: string,
	distance: number,
	impulse: { number },
}

export type CharacterState = {
	velocity: { number },
	grounded: boolean,
	ground: Ground?,
}

export type ContactEvent2D = {
	entity_id: string,
	other_entity_id: string,
	collider_id: string,
	other_collider_id: string,
	other_layer: string,
	phase: string,
	is_trigger: boolean,
	part: Part?,
	point_x: number,
	point_y: number,
	normal_x: number,
	normal_y: number,
	normal_impulse: number,
	penetration: number,
}

export type ContactEvent3D = {
	entity_id: string,
	other_entity_id: string,
	collider_id: string,
	other_collider_id: string,
	other_layer: string,
	phase: string,
	is_trigger: boolean,
	part: Part?,
	point_x: number,
	point_y: number,
	point_z: number,
	normal_x: number,
	normal_y: number,
	normal_z: number,
	normal_impulse: number,
	penetration: number,
}

export type ControllerState = {
	velocity: { [number]: number, x: number, y: number, z: number },
	grounded: boolean,
	ground_entity: string,
}

export type Counters = {
	bodies: number,
	awake: number,
	pairs: number,
	tests: number,
	query_candidates: number,
}

export type Distance = {
	distance: number,
	point: { number },
	other_point: { number },
	normal: { number },
}

export type Filter = {
	layers: (string | { string })?,
	member_of: (string | { string })?,
	group: number?,
	sensors: boolean?,
	among: ("all" | "static" | "moving")?,
	ignore: (string | { string })?,
	only: string?,
	only_shape: number?,
	platforms: ("solid" | "one_way" | "ignored")?,
	back_faces: boolean?,
	may_leave: boolean?,
}

export type Ground = {
	entity_id: string,
	point: { number },
	normal: { number },
	velocity: { number },
}

export type Hit = {
	entity_id: string,
	collider_id: string,
	collider_part_id: string?,
	shape_index: number,
	layer: string,
	is_trigger: boolean,
	user_data: number,
	part: Part?,
	point: { number },
	normal: { number },
	distance: number,
	fraction: number,
}

export type HitEvent = {
	entity_id: string,
	other_entity_id: string,
	speed: number,
	point: { number },
	normal: { number },
}

export type JointBrokenEvent = {
	entity_id: string,
	force: number,
	torque: number,
}

export type JointState = {
	position: number,
	speed: number,
	angle: number,
	angular_speed: number,
	swing: { number },
	offset: { number },
	rotation: any,
	anchor_a: { number },
	anchor_b: { number },
	force: { number },
	torque: any,
}

export type Line = {
	from: { number },
	to: { number },
	color: { number },
}

export type Motion = {
	position: { number },
	rotation: any,
	velocity: { number },
	angular_velocity: any,
	sleeping: boolean,
}

export type Part = {
	kind: string,
	index: number?,
	column: number?,
	row: number?,
}

export type RayHit = {
	point: { number },
	normal: { number },
	distance: number,
	fraction: number,
}

export type RigidbodyState = {
	body_type: string,
	mass: number,
	use_gravity: boolean,
	enabled: boolean,
	velocity: { [number]: number, x: number, y: number, z: number },
	angular_velocity: { [number]: number, x: number, y: number, z: number },
}

export type SceneHit = {
	scene: string,
	entity_id: string,
	point: { number },
	normal: { number },
	distance: number,
	fraction: number,
}

export type SleepEvent = {
	entity_id: string,
	sleeping: boolean,
}

export type Slide = {
	position: { number },
	displacement: { number },
	grounded: boolean,
	ground: Ground?,
	bumps: { Hit },
}

export type StepContact = {
	entity_id: string,
	other_entity_id: string,
	other_layer: string,
	phase: string,
	point: { number },
	normal_x: number,
	normal_y: number,
	normal_impulse: number,
	is_trigger: boolean,
}

export type Touch = {
	entity_id: string,
	other_entity_id: string,
	collider_id: string,
	other_collider_id: string,
	other_layer: string,
	is_trigger: boolean,
	part: Part?,
	point: { number },
	normal: { number },
	penetration: number,
	normal_impulse: number,
}

export type WaterSurface = {
	point: { number },
	normal: { number },
	depth: number,
}

export type Wheel = {
	position: { number },
	rotation: { number },
	local_position: { number },
	local_rotation: { number },
	radius: number,
	width: number,
	steering: number,
	spin: number,
	compression: number,
	contact: WheelContact?,
}

export type WheelContact = {
	entity_id: string,
	point: { number },
	normal: { number },
	load: number,
	forward_force: number,
	side_force: number,
	forward_slip: number,
	side_slip: number,
	skidding: boolean,
}

-- require("cairn.body2d")
export type CairnBody2d = {
	--- The velocity of its centre of mass.
	get_velocity: (id: string) -> (number?, number?),
	--- Sets that.
	set_velocity: (id: string, x: number, y: number) -> boolean,
	--- Sets its spin, in rad/s.
	set_angular_velocity: (id: string, spin: number) -> boolean,
	--- Pushes it throughout the next step. If `wake` is false, a sleeper ignores this.
	apply_force: (id: string, x: number, y: number, wake: boolean?) -> boolean,
	--- Turns it throughout the next step.
	apply_torque: (id: string, torque: number, wake: boolean?) -> boolean,
	--- Changes its velocity at once, by the impulse over its mass.
	apply_impulse: (id: string, x: number, y: number, wake: boolean?) -> boolean,
	--- Wakes it, or puts it to sleep.
	set_awake: (id: string, awake: boolean) -> boolean,
	--- A disabled body neither moves nor collides.
	set_enabled: (id: string, enabled: boolean) -> boolean,
	--- Sweeps it against moving bodies too.
	set_continuous: (id: string, continuous: boolean) -> boolean,
	--- Whether its contacts also fire `physics_contact` or `physics3d_contact`.
	set_report_contacts: (id: string, report: boolean) -> boolean,
	--- Moves a kinematic body at once, one axis after another, up to static solids. Returns the move made.
	move_and_slide: (id: string, motion_x: number, motion_y: number) -> (number?, number?),
	--- Its origin in the world.
	get_position: (id: string) -> (number?, number?),
	--- Its rotation in the world.
	get_rotation: (id: string) -> number?,
	--- Teleports it. It keeps its velocity.
	set_position: (id: string, x: number, y: number) -> boolean,
	--- Turns it at once.
	set_rotation: (id: string, rotation: number) -> boolean,
	--- Does both.
	set_pose: (id: string, x: number, y: number, rotation: number) -> boolean,
	--- Has a kinematic body reach a pose in `duration` seconds (default: one step), and stop.
	move_kinematic: (id: string, x: number, y: number, rotation: number, duration: number?) -> boolean,
	--- Pushes it at a point of the world throughout the next step.
	apply_force_at: (id: string, x: number, y: number, point_x: number, point_y: number, wake: boolean?) -> boolean,
	--- Strikes it at a point of the world.
	apply_impulse_at: (id: string, x: number, y: number, point_x: number, point_y: number, wake: boolean?) -> boolean,
	--- Changes its spin at once.
	apply_angular_impulse: (id: string, impulse: number, wake: boolean?) -> boolean,
	--- Its pose and motion.
	state: (id: string) -> Motion?,
	--- Its spin, in rad/s.
	get_angular_velocity: (id: string) -> number?,
	--- Its velocity at a point of the world.
	get_velocity_at: (id: string, x: number, y: number) -> (number?, number?),
	--- Whether it is asleep.
	is_sleeping: (id: string) -> boolean?,
	--- Its mass, also where that comes from its shapes.
	get_mass: (id: string) -> number?,
	--- Its centre of mass in the world.
	get_center_of_mass: (id: string) -> (number?, number?),
	--- A number in 2D, and three rows of three in 3D.
	get_inertia: (id: string) -> any,
	--- The lowest and then the highest corner of the box around it.
	get_bounds: (id: string) -> (number?, number?, number?, number?),
	--- Makes each part of its own collider a sensor, or solid.
	set_sensor: (id: string, sensor: boolean) -> boolean,
	--- The ground that lies at most `reach` below its lowest point.
	ground_by_ray: (id: string, reach: number) -> Ground?,
	--- The ground that it touched in the last step.
	ground_by_contacts: (id: string) -> Ground?,
}

-- require("cairn.body3d")
export type CairnBody3d = {
	--- The velocity of its centre of mass.
	get_velocity: (id: string) -> (number?, number?, number?),
	--- Sets that.
	set_velocity: (id: string, x: number, y: number, z: number) -> boolean,
	--- Sets its spin, in rad/s.
	set_angular_velocity: (id: string, spin_x: number, spin_y: number, spin_z: number) -> boolean,
	--- Pushes it throughout the next step. If `wake` is false, a sleeper ignores this.
	apply_force: (id: string, x: number, y: number, z: number, wake: boolean?) -> boolean,
	--- Turns it throughout the next step.
	apply_torque: (id: string, torque_x: number, torque_y: number, torque_z: number, wake: boolean?) -> boolean,
	--- Changes its velocity at once, by the impulse over its mass.
	apply_impulse: (id: string, x: number, y: number, z: number, wake: boolean?) -> boolean,
	--- Wakes it, or puts it to sleep.
	set_awake: (id: string, awake: boolean) -> boolean,
	--- A disabled body neither moves nor collides.
	set_enabled: (id: string, enabled: boolean) -> boolean,
	--- Sweeps it against moving bodies too.
	set_continuous: (id: string, continuous: boolean) -> boolean,
	--- Whether its contacts also fire `physics_contact` or `physics3d_contact`.
	set_report_contacts: (id: string, report: boolean) -> boolean,
	--- Moves a kinematic body at once, one axis after another, up to static solids. Returns the move made.
	move_and_slide: (id: string, motion_x: number, motion_y: number, motion_z: number) -> (number?, number?, number?),
	--- Its origin in the world.
	get_position: (id: string) -> (number?, number?, number?),
	--- Its rotation in the world.
	get_rotation: (id: string) -> (number?, number?, number?, number?),
	--- Teleports it. It keeps its velocity.
	set_position: (id: string, x: number, y: number, z: number) -> boolean,
	--- Turns it at once.
	set_rotation: (id: string, rotation_x: number, rotation_y: number, rotation_z: number, rotation_w: number) -> boolean,
	--- Does both.
	set_pose: (id: string, x: number, y: number, z: number, rotation_x: number, rotation_y: number, rotation_z: number, rotation_w: number) -> boolean,
	--- Has a kinematic body reach a pose in `duration` seconds (default: one step), and stop.
	move_kinematic: (id: string, x: number, y: number, z: number, rotation_x: number, rotation_y: number, rotation_z: number, rotation_w: number, duration: number?) -> boolean,
	--- Pushes it at a point of the world throughout the next step.
	apply_force_at: (id: string, x: number, y: number, z: number, point_x: number, point_y: number, point_z: number, wake: boolean?) -> boolean,
	--- Strikes it at a point of the world.
	apply_impulse_at: (id: string, x: number, y: number, z: number, point_x: number, point_y: number, point_z: number, wake: boolean?) -> boolean,
	--- Changes its spin at once.
	apply_angular_impulse: (id: string, impulse_x: number, impulse_y: number, impulse_z: number, wake: boolean?) -> boolean,
	--- Its pose and motion.
	state: (id: string) -> Motion?,
	--- Its spin, in rad/s.
	get_angular_velocity: (id: string) -> (number?, number?, number?),
	--- Its velocity at a point of the world.
	get_velocity_at: (id: string, x: number, y: number, z: number) -> (number?, number?, number?),
	--- Whether it is asleep.
	is_sleeping: (id: string) -> boolean?,
	--- Its mass, also where that comes from its shapes.
	get_mass: (id: string) -> number?,
	--- Its centre of mass in the world.
	get_center_of_mass: (id: string) -> (number?, number?, number?),
	--- A number in 2D, and three rows of three in 3D.
	get_inertia: (id: string) -> any,
	--- The lowest and then the highest corner of the box around it.
	get_bounds: (id: string) -> (number?, number?, number?, number?, number?, number?),
	--- Makes each part of its own collider a sensor, or solid.
	set_sensor: (id: string, sensor: boolean) -> boolean,
	--- The ground that lies at most `reach` below its lowest point.
	ground_by_ray: (id: string, reach: number) -> Ground?,
	--- The ground that it touched in the last step.
	ground_by_contacts: (id: string) -> Ground?,
}

-- require("cairn.character2d")
export type CairnCharacter2d = {
	--- Has it walk at this velocity during the next step.
	walk: (id: string, x: number, y: number) -> boolean,
	--- Has it jump in the next step. False unless it is on the ground.
	jump: (id: string, speed: number) -> boolean,
	--- Lets its next move pass through one-way platforms.
	drop_through: (id: string) -> boolean,
	--- Its velocity and its ground.
	state: (id: string) -> CharacterState?,
	--- Moves it at once, as far as it can slide.
	move: (id: string, x: number, y: number) -> Slide?,
	--- Moves it at once, one axis after another, without stepping or snapping.
	move_by_axes: (id: string, velocity_x: number, velocity_y: number, dt: number) -> AxisMove?,
	--- Gives it another shape. False if there is no room.
	resize: (id: string, shape: { [string]: any }) -> boolean,
	--- Where a shape would end if it moved as a character, with the settings of the character `like`. Nothing changes.
	slide: (shape: { [string]: any }, x: number, y: number, displacement_x: number, displacement_y: number, filter: Filter?, like: string?) -> Slide?,
}

-- require("cairn.character3d")
export type CairnCharacter3d = {
	--- Has it walk at this velocity during the next step.
	walk: (id: string, x: number, y: number, z: number) -> boolean,
	--- Has it jump in the next step. False unless it is on the ground.
	jump: (id: string, speed: number) -> boolean,
	--- Lets its next move pass through one-way platforms.
	drop_through: (id: string) -> boolean,
	--- Its velocity and its ground.
	state: (id: string) -> CharacterState?,
	--- Moves it at once, as far as it can slide.
	move: (id: string, x: number, y: number, z: number) -> Slide?,
	--- Moves it at once, one axis after another, without stepping or snapping.
	move_by_axes: (id: string, velocity_x: number, velocity_y: number, velocity_z: number, dt: number) -> AxisMove?,
	--- Gives it another shape. False if there is no room.
	resize: (id: string, shape: { [string]: any }) -> boolean,
	--- Where a shape would end if it moved as a character, with the settings of the character `like`. Nothing changes.
	slide: (shape: { [string]: any }, x: number, y: number, z: number, displacement_x: number, displacement_y: number, displacement_z: number, filter: Filter?, like: string?) -> Slide?,
}

-- require("cairn.entity")
export type CairnEntity = {
	--- Whether the scene has this entity.
	exists: (id: string?) -> boolean,
	--- Its parent, if it has one.
	get_parent: (id: string) -> string?,
	--- Its children, oldest first.
	children: (id: string) -> { string },
	--- Its own active flag.
	is_active: (id: string) -> boolean?,
	--- Moves it under a parent, or to the top. Its transform stays.
	set_parent: (id: string, parent_id: string?) -> boolean,
	--- An inactive entity and its descendants are not simulated, and run no scripts.
	set_active: (id: string, active: boolean) -> boolean,
	--- Adds an entity that is written as in a scene file, and returns its id.
	spawn: (entity: any) -> string?,
	--- Removes it and its descendants at once.
	remove: (id: string) -> boolean,
	--- All entities, or those with a component, oldest first.
	all: (component: string?) -> { string },
	--- The names of its components.
	components: (id: string) -> { string },
	--- A copy of a component, with every field.
	get_component: (id: string, component: string) -> any,
	--- Adds or replaces a component. A name that Cairn does not know is the game's own.
	set_component: (id: string, component: string, fields: any) -> boolean,
	--- False if it was not there.
	remove_component: (id: string, component: string) -> boolean,
	--- One field, such as "mass", "motor.speed" or, counting from 0, "[1].radius".
	get_field: (id: string, component: string, path: string) -> any,
	--- Changes one field. Nil gives it its default.
	set_field: (id: string, component: string, path: string, value: any) -> boolean,
}

-- require("cairn.events")
export type CairnEvents = {
	--- Calls the handler with each payload of this name, or only those with this `entity_id`. Returns an id.
	subscribe: (name: string, handler: (any) -> (), entity_id: string?) -> number,
	--- False if there is no such subscription.
	unsubscribe: (subscription: any) -> boolean,
	--- Calls the handlers now, oldest first, and counts them. Without a payload they get an empty table.
	emit: (name: string, payload: any) -> number,
}

-- require("cairn.input")
export type CairnInput = {
	--- Whether a key or button is held.
	is_down: (key: string) -> boolean,
	--- Whether it went down since the last step, or in `on_update` the last frame.
	was_pressed: (key: string) -> boolean,
	--- Whether it went up since then.
	was_released: (key: string) -> boolean,
	--- In pixels from the picture's top left corner.
	pointer: () -> (number, number),
	--- The picture's width and height in pixels.
	viewport: () -> (number, number),
}

-- require("cairn.joint2d")
export type CairnJoint2d = {
	--- The position, speed and load of the entity's joint. A broken one has none.
	state: (id: string) -> JointState?,
	--- Drives it at a speed.
	set_motor_speed: (id: string, speed: number, max_force: number?) -> boolean,
	--- Springs it to a position.
	set_motor_position: (id: string, position: number, max_force: number?) -> boolean,
	--- Lets it move freely.
	stop_motor: (id: string) -> boolean,
	--- Limits its angle, travel or length.
	set_limits: (id: string, low: number, high: number) -> boolean,
	--- Moves the point that a mouse joint pulls to.
	set_target: (id: string, x: number, y: number) -> boolean,
}

-- require("cairn.joint3d")
export type CairnJoint3d = {
	--- The position, speed and load of the entity's joint. A broken one has none.
	state: (id: string) -> JointState?,
	--- Drives it at a speed.
	set_motor_speed: (id: string, speed: number, max_force: number?) -> boolean,
	--- Springs it to a position.
	set_motor_position: (id: string, position: number, max_force: number?) -> boolean,
	--- Lets it move freely.
	stop_motor: (id: string) -> boolean,
	--- Limits its angle, travel or length.
	set_limits: (id: string, low: number, high: number) -> boolean,
	--- Moves the point that a mouse joint pulls to.
	set_target: (id: string, x: number, y: number, z: number) -> boolean,
}

-- require("cairn.log")
export type CairnLog = {
	--- Adds a line to the app's log, as `print` does.
	info: (...any) -> boolean,
}

-- require("cairn.query2d")
export type CairnQuery2d = {
	--- The closest hit of a ray.
	cast_ray: (x: number, y: number, dx: number, dy: number, distance: number, filter: Filter?) -> Hit?,
	--- All its hits, the closest first.
	cast_ray_all: (x: number, y: number, dx: number, dy: number, distance: number, filter: Filter?) -> { Hit },
	--- The first hit of a circle or sphere that moves along a ray.
	cast_ball: (radius: number, x: number, y: number, dx: number, dy: number, distance: number, filter: Filter?) -> Hit?,
	--- The first hit of a convex shape, written as a collider.
	cast_shape: (shape: { [string]: any }, x: number, y: number, dx: number, dy: number, distance: number, filter: Filter?) -> Hit?,
	--- All its hits, the closest first.
	cast_shape_all: (shape: { [string]: any }, x: number, y: number, dx: number, dy: number, distance: number, filter: Filter?) -> { Hit },
	--- The bodies that hold a point, oldest first.
	overlap_point: (x: number, y: number, filter: Filter?) -> { string },
	--- Those that overlap a circle or sphere.
	overlap_ball: (radius: number, x: number, y: number, filter: Filter?) -> { string },
	--- Those that overlap a convex shape.
	overlap_shape: (shape: { [string]: any }, x: number, y: number, filter: Filter?) -> { string },
	--- Those whose bounds overlap an axis-aligned box.
	overlap_bounds: (low_x: number, low_y: number, high_x: number, high_y: number, filter: Filter?) -> { string },
	--- The shape that is nearest to a point. The distance is negative inside it.
	closest_to_point: (x: number, y: number, max_distance: number, filter: Filter?) -> Hit?,
	--- The shape that is nearest to a convex shape.
	closest_to_shape: (shape: { [string]: any }, x: number, y: number, max_distance: number, filter: Filter?) -> Hit?,
	--- All that is near a convex shape.
	near_shape: (shape: { [string]: any }, x: number, y: number, max_distance: number, filter: Filter?) -> { Hit },
	--- The gap between two bodies.
	distance_between: (id: string, other_id: string) -> Distance?,
	--- The gap between two convex shapes that need not be in the scene.
	distance: (shape: { [string]: any }, x: number, y: number, other_shape: { [string]: any }, other_x: number, other_y: number) -> Distance?,
	--- What it touches or overlaps as of the last step. Normals point toward it.
	contacts_of: (id: string) -> { Touch },
	--- Each pair of shapes that touches or overlaps as of the last step.
	contacts: () -> { Touch },
	--- Whether two entities are among those.
	are_touching: (id: string, other_id: string) -> boolean,
	--- A sentence on why two bodies do or do not collide, and whether they do.
	explain: (id: string, other_id: string) -> (string?, boolean),
}

-- require("cairn.query3d")
export type CairnQuery3d = {
	--- The closest hit of a ray.
	cast_ray: (x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, filter: Filter?) -> Hit?,
	--- All its hits, the closest first.
	cast_ray_all: (x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, filter: Filter?) -> { Hit },
	--- The first hit of a circle or sphere that moves along a ray.
	cast_ball: (radius: number, x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, filter: Filter?) -> Hit?,
	--- The first hit of a convex shape, written as a collider.
	cast_shape: (shape: { [string]: any }, x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, filter: Filter?) -> Hit?,
	--- All its hits, the closest first.
	cast_shape_all: (shape: { [string]: any }, x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, filter: Filter?) -> { Hit },
	--- The bodies that hold a point, oldest first.
	overlap_point: (x: number, y: number, z: number, filter: Filter?) -> { string },
	--- Those that overlap a circle or sphere.
	overlap_ball: (radius: number, x: number, y: number, z: number, filter: Filter?) -> { string },
	--- Those that overlap a convex shape.
	overlap_shape: (shape: { [string]: any }, x: number, y: number, z: number, filter: Filter?) -> { string },
	--- Those whose bounds overlap an axis-aligned box.
	overlap_bounds: (low_x: number, low_y: number, low_z: number, high_x: number, high_y: number, high_z: number, filter: Filter?) -> { string },
	--- The shape that is nearest to a point. The distance is negative inside it.
	closest_to_point: (x: number, y: number, z: number, max_distance: number, filter: Filter?) -> Hit?,
	--- The shape that is nearest to a convex shape.
	closest_to_shape: (shape: { [string]: any }, x: number, y: number, z: number, max_distance: number, filter: Filter?) -> Hit?,
	--- All that is near a convex shape.
	near_shape: (shape: { [string]: any }, x: number, y: number, z: number, max_distance: number, filter: Filter?) -> { Hit },
	--- The gap between two bodies.
	distance_between: (id: string, other_id: string) -> Distance?,
	--- The gap between two convex shapes that need not be in the scene.
	distance: (shape: { [string]: any }, x: number, y: number, z: number, other_shape: { [string]: any }, other_x: number, other_y: number, other_z: number) -> Distance?,
	--- What it touches or overlaps as of the last step. Normals point toward it.
	contacts_of: (id: string) -> { Touch },
	--- Each pair of shapes that touches or overlaps as of the last step.
	contacts: () -> { Touch },
	--- Whether two entities are among those.
	are_touching: (id: string, other_id: string) -> boolean,
	--- A sentence on why two bodies do or do not collide, and whether they do.
	explain: (id: string, other_id: string) -> (string?, boolean),
}

-- require("cairn.ray")
export type CairnRay = {
	--- The origin and the direction of the ray through a pixel. The scene's camera is the default.
	from_camera: (pixel_x: number, pixel_y: number, camera_id: string?) -> (number?, number?, number?, number?, number?, number?),
	--- Where a ray meets a plane.
	cast_at_plane: (x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, point_x: number, point_y: number, point_z: number, normal_x: number, normal_y: number, normal_z: number) -> RayHit?,
	--- Where it meets a sphere.
	cast_at_sphere: (x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, center_x: number, center_y: number, center_z: number, radius: number) -> RayHit?,
	--- Where it meets an axis-aligned box.
	cast_at_bounds: (x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, low_x: number, low_y: number, low_z: number, high_x: number, high_y: number, high_z: number) -> RayHit?,
	--- Where it meets a turned box.
	cast_at_box: (x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, center_x: number, center_y: number, center_z: number, half_extent_x: number, half_extent_y: number, half_extent_z: number, rotation_x: number, rotation_y: number, rotation_z: number, rotation_w: number) -> RayHit?,
}

-- require("cairn.rotation")
export type CairnRotation = {
	--- Radians about the world's X, then Y, then Z.
	from_euler: (x: number, y: number, z: number) -> (number?, number?, number?, number?),
	--- Counter-clockwise about an axis.
	from_axis_angle: (x: number, y: number, z: number, angle: number) -> (number?, number?, number?, number?),
	--- Turns -Z to a direction, as for a camera. Up is Y by default.
	looking_along: (x: number, y: number, z: number, up_x: number?, up_y: number?, up_z: number?) -> (number?, number?, number?, number?),
	--- One rotation after another.
	multiply: (second_x: number, second_y: number, second_z: number, second_w: number, first_x: number, first_y: number, first_z: number, first_w: number) -> (number?, number?, number?, number?),
	--- Turns a vector.
	rotate: (rotation_x: number, rotation_y: number, rotation_z: number, rotation_w: number, x: number, y: number, z: number) -> (number?, number?, number?),
}

-- require("cairn.scene")
export type CairnScene = {
	--- Pauses or resumes the simulation. Hooks go on.
	set_paused: (paused: boolean) -> boolean,
	--- Reads that.
	is_paused: () -> boolean,
	--- The oldest active entity with a camera.
	camera: () -> string?,
	--- The closest hit among the bodies of one dimension, or among the bounds of visuals.
	cast_ray: (target: "bodies_2d" | "bodies_3d" | "bounds", x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, filter: Filter?) -> SceneHit?,
	--- A copy of the scene's `physics`, with every field.
	get_settings: () -> any,
	--- Changes these fields of it, and keeps the others.
	set_settings: (fields: any) -> boolean,
	--- Wakes every body.
	wake_all: () -> boolean,
	--- Changes with any bit of any pose or velocity.
	state_hash: () -> string,
	--- A sentence for each thing that cannot be simulated.
	problems: () -> { string },
	--- Adds the entities of a scene file, each with the prefix before its id.
	instantiate: (path: string, id_prefix: string, parent_id: string?) -> { string },
}

-- require("cairn.scenes")
export type CairnScenes = {
	--- The name of this script's scene.
	current: () -> string,
	--- The names of all scenes, oldest first.
	all: () -> { string },
	--- Whether a scene runs.
	is_attached: (name: string) -> boolean,
	--- Freezes a scene.
	detach: (name: string) -> boolean,
	--- Lets it run on.
	attach: (name: string) -> boolean,
	--- Frees a scene by the end of the frame.
	unload: (name: string) -> boolean,
	--- Moves an entity to another scene, where its script starts anew.
	transfer: (id: string, name: string) -> boolean,
	--- The closest hit in any of these scenes.
	cast_ray: (names: any, target: "bodies_2d" | "bodies_3d" | "bounds", x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, filter: any) -> SceneHit?,
	--- Adds a scene file as a scene, which runs from the next frame.
	load: (name: string, path: string) -> boolean,
}

-- require("cairn.script")
export type CairnScript = {
	--- The `self` of an entity's script.
	get: (id: string) -> any,
	--- Calls a method of an entity's script, and returns its results. An error in it stops that script, not this one.
	call: (id: string, method: string, ...any) -> ...any,
}

-- require("cairn.time")
export type CairnTime = {
	--- The seconds of one step.
	fixed_dt: () -> number,
	--- How many steps have been simulated.
	step_count: () -> number,
	--- That many steps in seconds, at the present step.
	elapsed: () -> number,
	--- How far the frames have got into the next step, from 0 to 1.
	step_fraction: () -> number,
	--- The seconds that slow frames have left out.
	dropped_time: () -> number,
}

-- require("cairn.transform")
export type CairnTransform = {
	--- Its position in its parent's frame.
	get_position: (id: string) -> (number?, number?, number?),
	--- A kinematic body sweeps there, and any other is teleported. Without Z, that stays.
	set_position: (id: string, x: number, y: number, z: number?) -> boolean,
	--- Its rotation in its parent's frame.
	get_rotation: (id: string) -> (number?, number?, number?, number?),
	--- Sets that.
	set_rotation: (id: string, x: number, y: number, z: number, w: number) -> boolean,
	--- That rotation as an angle about Z.
	get_angle: (id: string) -> number?,
	--- Sets its rotation to one about Z.
	set_angle: (id: string, angle: number) -> boolean,
	--- Its own scale.
	get_scale: (id: string) -> (number?, number?, number?),
	--- Sets that. Without Z, that stays.
	set_scale: (id: string, x: number, y: number, z: number?) -> boolean,
	--- Its position in the world.
	get_world_position: (id: string) -> (number?, number?, number?),
	--- Its rotation in the world.
	get_world_rotation: (id: string) -> (number?, number?, number?, number?),
	--- Its scale with that of its ancestors.
	get_world_scale: (id: string) -> (number?, number?, number?),
	--- Where it is drawn, between the last two steps.
	get_drawn_position: (id: string) -> (number?, number?, number?),
	--- How it is turned there.
	get_drawn_rotation: (id: string) -> (number?, number?, number?, number?),
	--- Where a point of its frame is in the world.
	point_to_world: (id: string, x: number, y: number, z: number) -> (number?, number?, number?),
	--- The reverse.
	point_to_local: (id: string, x: number, y: number, z: number) -> (number?, number?, number?),
	--- Turns a vector as the entity is turned.
	vector_to_world: (id: string, x: number, y: number, z: number) -> (number?, number?, number?),
	--- The reverse.
	vector_to_local: (id: string, x: number, y: number, z: number) -> (number?, number?, number?),
}

-- require("cairn.vehicle")
export type CairnVehicle = {
	--- Along its forward direction.
	get_speed: (id: string) -> number?,
	--- Sets the controls, which then stay. Throttle and steering (to the right) go from -1 to 1, brakes from 0 to 1.
	drive: (id: string, throttle: number, steering: number, brake: number?, handbrake: number?) -> boolean,
	--- The pose, spin and contact of each wheel.
	wheels: (id: string) -> { Wheel },
}

-- require("cairn.water2d")
export type CairnWater2d = {
	--- The surface of the entity's water, above or below a point.
	surface: (id: string, x: number, y: number) -> WaterSurface?,
	--- The entity whose water a body at this point would float in.
	at: (x: number, y: number) -> string?,
	--- Whether a point is in a water exclusion.
	is_excluded: (x: number, y: number) -> boolean,
	--- How much of a body is under water, from 0 to 1.
	submerged_fraction: (id: string) -> number?,
	--- The seconds for which the waves have run.
	wave_time: () -> number,
}

-- require("cairn.water3d")
export type CairnWater3d = {
	--- The surface of the entity's water, above or below a point.
	surface: (id: string, x: number, y: number, z: number) -> WaterSurface?,
	--- The entity whose water a body at this point would float in.
	at: (x: number, y: number, z: number) -> string?,
	--- Whether a point is in a water exclusion.
	is_excluded: (x: number, y: number, z: number) -> boolean,
	--- How much of a body is under water, from 0 to 1.
	submerged_fraction: (id: string) -> number?,
	--- The seconds for which the waves have run.
	wave_time: () -> number,
}

-- require("cairn.world2d")
export type CairnWorld2d = {
	--- The gravity of this dimension.
	get_gravity: () -> (number?, number?),
	--- The bodies, and the work of the last step and the last query.
	counters: () -> Counters,
	--- Changes gravity. This wakes nothing.
	set_gravity: (x: number, y: number) -> boolean,
	--- The bodies that moved in the last step.
	moved: () -> { string },
	--- Pushes the bodies near a point, by their distance and the area that faces it.
	explode: (x: number, y: number, radius: number, impulse_per_area: number, falloff: number?, filter: Filter?) -> { Blast },
	--- The outlines of the shapes, contacts and joints. Colours go from 0 to 255.
	debug_lines: () -> { Line },
}

-- require("cairn.world3d")
export type CairnWorld3d = {
	--- The gravity of this dimension.
	get_gravity: () -> (number?, number?, number?),
	--- The bodies, and the work of the last step and the last query.
	counters: () -> Counters,
	--- Changes gravity. This wakes nothing.
	set_gravity: (x: number, y: number, z: number) -> boolean,
	--- The bodies that moved in the last step.
	moved: () -> { string },
	--- Pushes the bodies near a point, by their distance and the area that faces it.
	explode: (x: number, y: number, z: number, radius: number, impulse_per_area: number, falloff: number?, filter: Filter?) -> { Blast },
	--- The outlines of the shapes, contacts and joints. Colours go from 0 to 255.
	debug_lines: () -> { Line },
}

-- require("demi.events")
export type DemiEvents = {
	--- Calls the handler with each payload of this name, or only those with this `entity_id`. Returns an id.
	subscribe: (name: string, handler: (any) -> (), entity_id: string?) -> number,
	--- False if there is no such subscription.
	unsubscribe: (subscription: any) -> boolean,
	--- Calls the handlers now, oldest first, and counts them. Without a payload they get an empty table.
	emit: (name: string, payload: any) -> number,
}

-- require("demi.physics")
export type DemiPhysics = {
	--- Pauses or resumes the simulation. Hooks go on.
	set_enabled: (enabled: boolean) -> boolean,
	--- Reads that.
	enabled: () -> boolean,
	--- Subscribes to an entity's enters, and returns the ids for 2D and 3D.
	on_collision: (id: string, handler: (any) -> ()) -> (number, number),
	--- Subscribes to an entity's enters, and returns the ids for 2D and 3D.
	on_trigger: (id: string, handler: (any) -> ()) -> (number, number),
}

-- require("demi.physics.character_controller3d")
export type DemiPhysicsCharacterController3d = {
	--- Has it walk during the next step. Y is ignored.
	set_velocity: (id: string, x: number, y: number, z: number) -> boolean,
	--- Has it jump in the next step. False unless it is on the ground.
	jump: (id: string, speed: number) -> boolean,
	--- Its velocity and its ground.
	state: (id: string) -> ControllerState?,
}

-- require("demi.physics.query2d")
export type DemiPhysicsQuery2d = {
	--- A hit for each body that overlaps it.
	overlap_circle_all: (x: number, y: number, radius: number, layer: string?, ignored_id: string?) -> { Hit },
	--- A hit for each body that overlaps a box of this centre and full size.
	overlap_box_all: (x: number, y: number, size_x: number, size_y: number, layer: string?, ignored_id: string?) -> { Hit },
	--- The closest hit.
	raycast: (x: number, y: number, dx: number, dy: number, distance: number, layer: string?, ignored_id: string?) -> Hit?,
	--- Whether any solid overlaps a box of this centre and full size.
	overlap_box: (x: number, y: number, size_x: number, size_y: number, ignored_id: string?) -> boolean,
	--- The bodies that overlap it.
	overlap_circle: (x: number, y: number, radius: number, layer: string?, ignored_id: string?) -> { string },
	--- Its contacts in the last step. Normals point toward it.
	contacts: (id: string) -> { StepContact },
	--- Whether a contact has the `layer`, `normal_x_min`, `normal_x_max`, `normal_y_min` and `normal_y_max` given. Sensors count with `include_triggers`.
	has_contact: (id: string, filter: { [any]: any }?) -> boolean,
}

-- require("demi.physics.query3d")
export type DemiPhysicsQuery3d = {
	--- A hit for each body that overlaps it.
	overlap_sphere_all: (x: number, y: number, z: number, radius: number, layer: string?, ignored_id: string?) -> { Hit },
	--- A hit for each body that overlaps a box of this centre and full size.
	overlap_box_all: (x: number, y: number, z: number, size_x: number, size_y: number, size_z: number, layer: string?, ignored_id: string?) -> { Hit },
	--- The closest hit.
	raycast: (x: number, y: number, z: number, dx: number, dy: number, dz: number, distance: number, ignored_id: string?) -> Hit?,
	--- The first hit of a moving sphere.
	sphere_cast: (x: number, y: number, z: number, radius: number, direction_x: number, direction_y: number, direction_z: number, distance: number, layer: string?, ignored_id: string?, include_triggers: boolean?) -> Hit?,
	--- The bodies that overlap it.
	overlap_sphere: (x: number, y: number, z: number, radius: number, ignored_id: string?) -> { string },
}

-- require("demi.physics.rigidbody2d")
export type DemiPhysicsRigidbody2d = {
	--- Wakes it, or puts it to sleep.
	set_awake: (id: string, awake: boolean) -> boolean,
	--- A disabled body neither moves nor collides.
	set_enabled: (id: string, enabled: boolean) -> boolean,
	--- Sweeps it against moving bodies too.
	set_continuous: (id: string, continuous: boolean) -> boolean,
	--- Whether its contacts also fire `physics_contact` or `physics3d_contact`.
	set_report_contacts: (id: string, report: boolean) -> boolean,
	--- The velocity of its centre of mass.
	get_velocity: (id: string) -> (number?, number?),
	--- Sets that.
	set_velocity: (id: string, x: number, y: number) -> boolean,
	--- Pushes it throughout the next step. If `wake` is false, a sleeper ignores this.
	add_force: (id: string, x: number, y: number, wake: boolean?) -> boolean,
	--- Changes its velocity at once, by the impulse over its mass.
	add_impulse: (id: string, x: number, y: number, wake: boolean?) -> boolean,
	--- Turns it throughout the next step.
	add_torque: (id: string, torque: number, wake: boolean?) -> boolean,
	--- Sets its spin, in rad/s.
	set_angular_velocity: (id: string, spin: number) -> boolean,
	--- Moves a kinematic body at once, one axis after another, up to static solids. Returns the move made.
	move_and_slide: (id: string, motion_x: number, motion_y: number) -> (number?, number?),
	--- Keeps the other axis.
	set_velocity_x: (id: string, x: number) -> boolean,
	--- Keeps the other axis.
	set_velocity_y: (id: string, y: number) -> boolean,
	--- Has a kinematic body reach a point in `fixed_dt` seconds (default 1/60), and stop.
	move_kinematic: (id: string, x: number, y: number, fixed_dt: number?) -> boolean,
}

-- require("demi.physics.rigidbody3d")
export type DemiPhysicsRigidbody3d = {
	--- Wakes it, or puts it to sleep.
	set_awake: (id: string, awake: boolean) -> boolean,
	--- A disabled body neither moves nor collides.
	set_enabled: (id: string, enabled: boolean) -> boolean,
	--- Sweeps it against moving bodies too.
	set_continuous: (id: string, continuous: boolean) -> boolean,
	--- Whether its contacts also fire `physics_contact` or `physics3d_contact`.
	set_report_contacts: (id: string, report: boolean) -> boolean,
	--- The velocity of its centre of mass.
	get_velocity: (id: string) -> (number?, number?, number?),
	--- Sets that.
	set_velocity: (id: string, x: number, y: number, z: number) -> boolean,
	--- Pushes it throughout the next step. If `wake` is false, a sleeper ignores this.
	add_force: (id: string, x: number, y: number, z: number, wake: boolean?) -> boolean,
	--- Changes its velocity at once, by the impulse over its mass.
	add_impulse: (id: string, x: number, y: number, z: number, wake: boolean?) -> boolean,
	--- Turns it throughout the next step.
	add_torque: (id: string, torque_x: number, torque_y: number, torque_z: number, wake: boolean?) -> boolean,
	--- Has a kinematic body reach a pose, and stop. The rotation is about the world's X, then Y, then Z.
	move_kinematic: (id: string, x: number, y: number, z: number, rotation_x: number, rotation_y: number, rotation_z: number, fixed_dt: number) -> boolean,
	--- What it is and how it moves now.
	state: (id: string) -> RigidbodyState?,
}

export type Modules = {
	["cairn.body2d"]: CairnBody2d,
	["cairn.body3d"]: CairnBody3d,
	["cairn.character2d"]: CairnCharacter2d,
	["cairn.character3d"]: CairnCharacter3d,
	["cairn.entity"]: CairnEntity,
	["cairn.events"]: CairnEvents,
	["cairn.input"]: CairnInput,
	["cairn.joint2d"]: CairnJoint2d,
	["cairn.joint3d"]: CairnJoint3d,
	["cairn.log"]: CairnLog,
	["cairn.query2d"]: CairnQuery2d,
	["cairn.query3d"]: CairnQuery3d,
	["cairn.ray"]: CairnRay,
	["cairn.rotation"]: CairnRotation,
	["cairn.scene"]: CairnScene,
	["cairn.scenes"]: CairnScenes,
	["cairn.script"]: CairnScript,
	["cairn.time"]: CairnTime,
	["cairn.transform"]: CairnTransform,
	["cairn.vehicle"]: CairnVehicle,
	["cairn.water2d"]: CairnWater2d,
	["cairn.water3d"]: CairnWater3d,
	["cairn.world2d"]: CairnWorld2d,
	["cairn.world3d"]: CairnWorld3d,
	["demi.events"]: DemiEvents,
	["demi.physics"]: DemiPhysics,
	["demi.physics.character_controller3d"]: DemiPhysicsCharacterController3d,
	["demi.physics.query2d"]: DemiPhysicsQuery2d,
	["demi.physics.query3d"]: DemiPhysicsQuery3d,
	["demi.physics.rigidbody2d"]: DemiPhysicsRigidbody2d,
	["demi.physics.rigidbody3d"]: DemiPhysicsRigidbody3d,
	[string]: any,
}

declare function require<Name>(name: Name | ""): index<Modules, Name>
