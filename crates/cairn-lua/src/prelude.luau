--!strict
-- What rewritten scripts call (see source/mod.rs), and the parts of the library that are the same everywhere only
-- when Luau rounds each operation. It returns them by the names that they get.

local rawnext = next
local libm_pow = math.pow

-- For each function of a script: its program, its site and what it has captured. The function keeps those alive.
local closures: { [any]: any } = setmetatable({}, { __mode = "k" }) :: any
local weak_values = { __mode = "v" }

local function closure(program: number, site: number, made: any, ...: any): any
	local record = { ... }
	record[0] = program
	record[-1] = site
	closures[made] = setmetatable(record, weak_values)
	return made
end

-- Keys go in this order: 1, 2, 3 and so on, other numbers, strings, false, true, vectors, and the rest.
local ranks: { [string]: number } = { number = 1, string = 2, boolean = 3, vector = 4 }

local function precedes(a: any, b: any): boolean
	local kind: string, other: string = type(a), type(b)
	if kind ~= other then
		return (ranks[kind] or 5) < (ranks[other] or 5)
	elseif kind == "number" then
		return if (a >= 1) == (b >= 1) then a < b else a >= 1
	elseif kind == "string" then
		return a < b
	elseif kind == "vector" then
		local u: vector, v: vector = a, b
		return if u.x ~= v.x then u.x < v.x elseif u.y ~= v.y then u.y < v.y else u.z < v.z
	end
	return a == false and b == true
end

local function sorted_keys(source: { [any]: any }): { any }
	local keys: { any } = {}
	local strings, indexes = 0, 0
	for key in next, source do
		table.insert(keys, key)
		if type(key) == "string" then
			strings += 1
		elseif type(key) == "number" and key >= 1 then
			indexes += 1
		end
	end
	if strings == #keys or indexes == #keys then
		table.sort(keys)
	else
		table.sort(keys, precedes)
	end
	return keys
end

-- For each table that `next` is walking, the key that follows each key.
local walks: { [any]: any } = setmetatable({}, { __mode = "k" }) :: any

local function ordered_next(source: any, key: any): (any, any)
	if type(source) ~= "table" then
		error(`invalid argument #1 to 'next' (table expected, got {type(source)})`, 2)
	elseif key == nil then
		walks[source] = nil
		local first: any = if rawget(source, 1) ~= nil then 1 else rawnext(source)
		if first ~= 1 then
			for other in next, source do
				first = if precedes(other, first) then other else first
			end
		end
		return first, if first == nil then nil else rawget(source, first)
	end
	local following = walks[source]
	if not following then
		following = {}
		-- The walk may have cleared the key that it is at.
		local present = table.clone(source)
		rawset(present, key, true)
		local keys = sorted_keys(present)
		local previous = key
		local has_place = ranks[type(key)] ~= nil
		for _, other in keys do
			if not rawequal(other, key) and (not has_place or precedes(key, other)) then
				following[previous] = other
				previous = other
			end
		end
		walks[source] = following
	end
	repeat
		key = following[key]
	until key == nil or rawget(source, key) ~= nil
	if key == nil then
		walks[source] = nil
		return nil, nil
	end
	return key, rawget(source, key)
end

local function ordered_pairs(source: any): (any, any, nil)
	if type(source) ~= "table" then
		error(`invalid argument #1 to 'pairs' (table expected, got {type(source)})`, 2)
	end
	return ordered_next, source, nil
end

local function iterate(subject: any, state: any, control: any): (any, any, any)
	local source = subject
	if subject == ordered_next and type(state) == "table" and control == nil then
		source = state
	elseif type(subject) ~= "table" then
		return subject, state, control
	else
		local meta: any = getmetatable(subject)
		if meta and (type(meta) ~= "table" or rawget(meta, "__iter") or rawget(meta, "__call")) then
			return subject, state, control
		end
	end
	local count = 0
	for key in next, source do
		count += 1
		if key ~= count then
			local keys, index = sorted_keys(source), 0
			return function(): (any, any)
				repeat
					index += 1
				until index > #keys or rawget(source, keys[index]) ~= nil
				local found = keys[index]
				return found, if found == nil then nil else rawget(source, found)
			end, nil, nil
		end
	end
	return if getmetatable(source) == nil then source else rawnext, source, nil
end

local function pow(base: any, exponent: any): any
	local a, b = tonumber(base), tonumber(exponent)
	return if a and b then libm_pow(a, b) else base ^ exponent
end

local function modulo(dividend: any, divisor: any): any
	local a, b = tonumber(dividend), tonumber(divisor)
	return if a and b then a - math.floor(a / b) * b else dividend % divisor
end

-- The right side of `^=` or `%=`, whose left side must be evaluated only once.
local Operand = {
	__pow = function(base: any, right: any): any
		return pow(base, right[1])
	end,
	__mod = function(dividend: any, right: any): any
		return modulo(dividend, right[1])
	end,
}

local function lerp(a: any, b: any, share: number): any
	return if share == 1 then b else a + (b - a) * share
end

local function dot(a: vector, b: vector): number
	return a.x * b.x + a.y * b.y + a.z * b.z
end

local function magnitude(a: vector): number
	return math.sqrt(dot(a, a))
end

local function cross(a: vector, b: vector): vector
	return vector.create(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
end

return closures,
	{
		__cairn_closure = closure,
		__cairn_iterate = iterate,
		__cairn_pow = pow,
		__cairn_modulo = modulo,
		__cairn_operand = function(right: any): any
			return if type(right) == "table" then right else setmetatable({ right }, Operand)
		end,
		__cairn_true = true,
		next = ordered_next,
		pairs = ordered_pairs,
		["math.lerp"] = lerp,
		["math.map"] = function(x: number, from: number, to: number, new_from: number, new_to: number): number
			return new_from + (x - from) * (new_to - new_from) / (to - from)
		end,
		["vector.dot"] = dot,
		["vector.magnitude"] = magnitude,
		["vector.cross"] = cross,
		["vector.lerp"] = lerp,
		["vector.normalize"] = function(a: vector): vector
			return a / magnitude(a)
		end,
		["vector.angle"] = function(a: vector, b: vector, axis: vector?): number
			local normal = cross(a, b)
			local angle = math.atan2(magnitude(normal), dot(a, b))
			return if axis and dot(normal, axis) < 0 then -angle else angle
		end,
	}
