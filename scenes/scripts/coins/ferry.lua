--!strict
-- Moves `travel` to the right and back in `period` seconds, and carries what stands on it.
local time = require("cairn.time")
local transform = require("cairn.transform")

type Ferry = { id: string, travel: number, period: number, x: number, y: number }
local Ferry = {}

function Ferry.on_start(self: Ferry)
	local x, y = transform.get_position(self.id)
	self.x, self.y = x or 0, y or 0
end

function Ferry.on_fixed_update(self: Ferry, dt: number)
	local turn = 2 * math.pi * (time.elapsed() + dt) / self.period
	transform.set_position(self.id, self.x + self.travel * (1 - math.cos(turn)) / 2, self.y)
end

return Ferry
