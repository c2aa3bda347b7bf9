-- Captured variables: shared, fresh in each turn, parameters and loop variables.
local function counter(count, step)
	return function() count += step return count end, function() return count end
end
local add, get = counter(1, 2)
add() add()
local made = {}
for i = 1, 3 do made[i] = function() i *= 2 return i end end
for _, v in { 5, 6 } do local w; table.insert(made, function() w = (w or 0) + v v = 0 return w end) end
local late
local function early() return late end
late = "set"
local a, b = 1, 2
;(function() a, b = b, a end)()
return table.concat({ get(), made[1](), made[1](), made[3](), made[4](), made[4](), early(), a, b }, " ")
----
-- Recursion, methods, nested names, shadowing and globals.
local function even(n) return n == 0 or not even(n - 1) end
local Shape = { inner = {} }
function Shape.inner.twice(x) return 2 * x end
function Shape:area() return self.side ^ 2 end
function Shape:grow(by, ...) local function go() self = { side = self.side + by } end go() return self.side + select("#", ...) end
local x = 1
local x = function() return x end
function shout(text) return text:upper() end
total = 0
total += 4
local later
function later() return later ~= nil end
function type() return "mine" end
return `{even(10)} {Shape.inner.twice(2)} {Shape.area({ side = 3 })} {Shape.grow({ side = 1 }, 2, nil, nil)} {x()} {shout "hi"} {total} {later()} {type(1)}`
----
-- Powers and remainders bind as before.
local n, t = 3, { 2, k = 2 }
local Vec = setmetatable({}, { __pow = function(_, b) return type(b) end })
local calls = 0
local function once() calls += 1 return t end
once().k ^= 1 + 2
once()[1] %= 1.5
local function two() return 2, 5 end
return table.concat({ -n ^ 2, 2 ^ -n, 2 ^ n ^ 2, (2 ^ n) ^ 2, 1 + 2 ^ n * 4, t.k, t[1], calls, 2 ^ two(), two() ^ 3,
	"2" ^ n, Vec ^ n, Vec ^ 2, 16 ^ 0.5, 7 % n * 2, -7 % n, 2 * 7 % 4, 1 .. 2 ^ n .. 3, (n :: number) ^ 1, 1e1 ^ 2, 0x10 ^ .5, 2^2e-0 }, " ")
----
-- Types, attributes and words that are only sometimes keywords.
type Pair<A, B = string> = { first: A, second: B?, [number]: typeof(1 ^ 2) }
export type Call<T...> = <U>(U, T...) -> (...U) | nil
type Either =
	| "left"
	| "right"
type function Same(t) local u = t return (function() return u end)() end
local function id<T>(value: T, ...: any): (T, ...any) return value end
local f: (number) -> () -> number = function(n: number): () -> number
	return function(): number n += 1 return n end
end
@native local function fast(p: Pair<number, Pair<string>>): number return p.first end
local slow = @native function() return 2 end
const limit = 3
const function down(n) return if n == 0 then "end" elseif n > limit then "high" else down(n - 1) end
local type, export, continue = 1, {}, 0
export.type = type
for i = 1, 4 do
	if i % 2 == 0 then continue end
	continue += i
end
return `{id<<number>>(1)} {f(1)()} {fast({ first = 7 } :: any)} {slow()} {down(2)} {export.type} {continue}`
----
-- Strings and comments that look like code.
local n = 1
local function bump() n += 1 end --[==[ n = ]] function ]==] bump()
local long = [=[ ]] n ^ n ]=] -- function(
local nested = `a{`b{n}\{`}{({ n = n }).n} \u{41}\` {(function() return n end)()}`
return long .. nested .. 'it\'s n' .. "\"n\\" .. "a\z
	b"
----
-- Loops, and statements that start with a parenthesis.
local out = {}
local function say(word) table.insert(out, tostring(word)) end
local function nothing() end
(say)("first")
local g = function() end
(say)("second")
repeat local done = false; (function() done = true end)() until done
for word in string.gmatch("x y", "%a") do say(word) end
for i, v in ipairs({ 8, 9, nil, 1 }) do say(i + v) end
for v in setmetatable({}, { __iter = function() return coroutine.wrap(function() coroutine.yield("iter") end) end }) do say(v) end
for _, v in pairs(setmetatable({ "raw" }, { __iter = error })) do say(v) end
for _, v in setmetatable({}, { __metatable = "locked", __iter = function() return next, { "hidden" } end }) do say(v) end
for _, v in(next),{ 4, 5 }, 1 do say(v) end
local list = { 1, 2, 3 }
for i in list do list[i] = nil end
say(#list)
say(nothing == function() end)
return table.concat(out, " ")
