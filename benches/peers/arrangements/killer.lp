% cage(Cage, Row, Column), and mix(Cage, Mix, Digit) for each set of digits that has the cage's size and total.
#include "sudoku.lp".
{ uses(K, M) : mix(K, M, _) } = 1 :- cage(K, _, _).
holds(K, D) :- uses(K, M), mix(K, M, D).
:- cage(K, R, C), digit(R, C, D), not holds(K, D).
:- holds(K, D), not digit(R, C, D) : cage(K, R, C).
:- cage(K, _, _), n(D), 2 { digit(R, C, D) : cage(K, R, C) }.
