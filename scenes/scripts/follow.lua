--!strict
-- Keeps a camera at `offset` from the entity `target`.
local transform = require("cairn.transform")

type Follow = { id: string, target: string, offset: { number } }
local Follow = {}

function Follow.on_update(self: Follow, dt: number)
	local x, y, z = transform.get_drawn_position(self.target)
	local own_x, own_y, own_z = transform.get_position(self.id)
	if x and y and z and own_x and own_y and own_z then
		local share = 1 - math.exp(-4 * dt)
		transform.set_position(
			self.id,
			math.lerp(own_x, x + self.offset[1], share),
			math.lerp(own_y, y + self.offset[2], share),
			math.lerp(own_z, z + self.offset[3], share)
		)
	end
end

return Follow
