"""The models of Lorenzo's dissertation (2020) and of Alimova and Tutubalina (2019). See docs/papers.md."""
