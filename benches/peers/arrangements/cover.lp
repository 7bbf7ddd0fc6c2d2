% An exact cover. has(Option, Item).
{ chosen(O) } :- has(O, _).
:- has(_, I), not 1 { chosen(O) : has(O, I) } 1.
