"""The cube's default pattern databases, after Rokicki's nxopt, and the search that reads them."""
