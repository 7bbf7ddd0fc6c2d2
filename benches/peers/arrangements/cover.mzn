% An exact cover with a variable for each item: the option that covers it. This lets first-fail branch on the item
% with the fewest options, as dancing links does.
int: options;
array[int] of set of 1..options: covering;
array[1..options] of var bool: chosen;
array[index_set(covering)] of var 1..options: by;
constraint forall(i in index_set(covering))(by[i] in covering[i]);
constraint forall(i in index_set(covering), o in covering[i])(chosen[o] <-> by[i] = o);
solve :: int_search(by, first_fail, indomain_min) satisfy;
output [];
