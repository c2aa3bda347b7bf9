--!strict
-- The arrow keys and WASD, as directions from -1 to 1.
local input = require("cairn.input")

local function held(key: string, other: string): number
	return if input.is_down(key) or input.is_down(other) then 1 else 0
end

local keys = {}

function keys.rightward(): number
	return held("right", "d") - held("left", "a")
end

function keys.forward(): number
	return held("up", "w") - held("down", "s")
end

return keys
