% cell(Row, Column), clue(Row, Column, Size). An island may only spread as far as its size allows.
cell((R, C)) :- cell(R, C).
size((R, C), N) :- clue(R, C, N).
next((R, C), (R + A, C + B)) :- cell(R, C), cell(R + A, C + B), (A, B) = ((0, 1); (1, 0); (0, -1); (-1, 0)).
barred(K, P) :- size(K, _), size(L, _), K != L, next(L, P).
near(K, K, N - 1) :- size(K, N).
near(K, Q, N - 1) :- near(K, P, N), N > 0, next(P, Q), not barred(K, Q).
near(K, P) :- near(K, P, _).
{ sea(P) } :- cell(P), not size(P, _).
island(K, K) :- size(K, _).
island(K, Q) :- island(K, P), next(P, Q), near(K, Q), not sea(Q).
:- island(K, P), next(P, Q), not near(K, Q), not sea(Q).
:- size(K, N), not N { island(K, P) } N.
:- cell(P), not 1 { sea(P); island(K, P) } 1.
:- sea((R, C)), sea((R + 1, C)), sea((R, C + 1)), sea((R + 1, C + 1)).
surely_sea(P) :- cell(P), not near(_, P).
reached(P) :- P = #min { Q : surely_sea(Q) }.
reached(Q) :- reached(P), next(P, Q), sea(Q).
:- sea(P), not reached(P).
#show sea/1.
