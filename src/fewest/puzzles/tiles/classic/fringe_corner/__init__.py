"""The fringe and corner pattern databases of Culberson and Schaeffer (1998)."""
