"""One process for each SQLite file. The system frees the lock even after `kill -9`."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from storage.db.address import Address, StorageError


@contextmanager
def sole_user(address: Address) -> Iterator[None]:
    if address.path is None:
        yield
        return
    lock = FileLock(f"{address.path}.lock", blocking=False)
    try:
        address.path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise StorageError(
            f"Another process is using {address}. Stop it first: one file serves one process."
        ) from None
    except OSError as error:
        raise StorageError(f"Cannot write beside {address}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
