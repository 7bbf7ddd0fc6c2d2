% cell(Row, Column), clue(Row, Column, Sides). All four corners of a 3 lie on the loop, so one of them is the start.
side(R, C, ((R, C), (R, C + 1)); R, C, ((R + 1, C), (R + 1, C + 1))) :- cell(R, C).
side(R, C, ((R, C), (R + 1, C)); R, C, ((R, C + 1), (R + 1, C + 1))) :- cell(R, C).
edge(E) :- side(_, _, E).
end(P, (P, Q); Q, (P, Q)) :- edge((P, Q)).
{ fence(E) } :- edge(E).
:- clue(R, C, N), not N { fence(E) : side(R, C, E) } N.
visited(P) :- fence(E), end(P, E).
:- visited(P), not 2 { fence(E) : end(P, E) } 2.
reached(P) :- P = #min { (R, C) : clue(R, C, 3) }.
reached(Q) :- reached(P), fence((P, Q)).
reached(P) :- reached(Q), fence((P, Q)).
:- visited(P), not reached(P).
#show fence/1.
