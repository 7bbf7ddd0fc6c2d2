% clue(Row, Column, Digit). Every house holds every digit exactly once.
n(1..box * box).
{ digit(R, C, D) : n(D) } = 1 :- n(R), n(C).
:- n(R), n(D), not 1 { digit(R, C, D) : n(C) } 1.
:- n(C), n(D), not 1 { digit(R, C, D) : n(R) } 1.
in(R, C, (R - 1) / box * box + (C - 1) / box + 1) :- n(R), n(C).
:- n(B), n(D), not 1 { digit(R, C, D) : in(R, C, B) } 1.
digit(R, C, D) :- clue(R, C, D).
#defined clue/3.
#show digit/3.
