; Boxes have no names, so swapping two gives the same state.
(define (domain sokoban)
  (:requirements :strips :typing)
  (:types cell)
  (:predicates (player ?c - cell) (box ?c - cell) (clear ?c - cell) (beside ?a ?b - cell) (line ?a ?b ?c - cell))
  (:action walk
    :parameters (?from ?to - cell)
    :precondition (and (player ?from) (clear ?to) (beside ?from ?to))
    :effect (and (player ?to) (clear ?from) (not (player ?from)) (not (clear ?to))))
  (:action push
    :parameters (?from ?to ?beyond - cell)
    :precondition (and (player ?from) (box ?to) (clear ?beyond) (line ?from ?to ?beyond))
    :effect (and (player ?to) (box ?beyond) (clear ?from) (not (player ?from)) (not (box ?to)) (not (clear ?beyond)))))
