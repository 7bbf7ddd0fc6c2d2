% run(Line, Run, Length, Earliest, Latest), at(Line, Place, Cell). The start of each run has an order encoding.
by(L, I, Z) :- run(L, I, _, _, Z).
{ by(L, I, A..Z - 1) } :- run(L, I, _, A, Z).
:- by(L, I, P), not by(L, I, P + 1), run(L, I, _, _, Z), P < Z.
:- by(L, I + 1, P), run(L, I, N, _, _), not by(L, I, P - N - 1).
ended(L, I, P + N) :- by(L, I, P), run(L, I, N, _, _).
covers(L, P) :- run(L, I, N, A, Z), P = A..Z + N - 1, by(L, I, P) : P < Z; not ended(L, I, P).
{ filled(C) } :- at(_, _, C).
:- at(L, P, C), covers(L, P), not filled(C).
:- at(L, P, C), filled(C), not covers(L, P).
#show filled/1.
