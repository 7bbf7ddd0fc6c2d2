% open(Row, Column), clue(Row, Column, Bulbs). A stretch is named by its direction and its first cell.
step(0, 1; 1, 0).
in((A, R, C), R, C) :- open(R, C), step(A, B), not open(R - A, C - B).
in((A, X, Y), R + A, C + B) :- in((A, X, Y), R, C), step(A, B), open(R + A, C + B).
{ bulb(R, C) } :- open(R, C).
:- in(S, _, _), 2 { bulb(R, C) : in(S, R, C) }.
lit(S) :- in(S, R, C), bulb(R, C).
:- open(R, C), not lit(S) : in(S, R, C).
:- clue(R, C, N), not N { bulb(R + A, C + B) : step(A, B); bulb(R - A, C - B) : step(A, B) } N.
#show bulb/2.
