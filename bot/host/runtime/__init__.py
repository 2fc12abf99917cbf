"""What every service runs on: the time, the scheduler, admission and the workers."""
