% An exact cover. The options come in order of their first cell, so the search always fills the first empty cell.
int: options;
array[int] of set of 1..options: covering;
array[1..options] of var bool: chosen;
constraint forall(item in covering)(sum(option in item)(chosen[option]) = 1);
solve :: bool_search(chosen, input_order, indomain_max) satisfy;
output [];
