% The "advanced" model of the Potassco guide.
{ queen(I, 1..n) } = 1 :- I = 1..n.
{ queen(1..n, J) } = 1 :- J = 1..n.
:- 2 { queen(D - J, J) : J = 1..n }, D = 2..2 * n.
:- 2 { queen(D + J, J) : J = 1..n }, D = 1 - n..n - 1.
