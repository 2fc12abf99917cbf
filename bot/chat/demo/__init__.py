"""The real bot in SimCord's browser preview. It leans on private parts of the pinned SimCord."""
