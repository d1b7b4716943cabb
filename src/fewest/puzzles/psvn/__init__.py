"""State spaces in PSVN, the language of Holte, Arneson and Burch (2014). A file is read as data, and never run."""
