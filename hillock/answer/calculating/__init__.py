"""Work an answer out from events, plans, tasks and rows. Code does all the arithmetic."""
