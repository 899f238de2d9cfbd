"""Run many tasks, locally or on Dask, isolated from one another and resumable."""
