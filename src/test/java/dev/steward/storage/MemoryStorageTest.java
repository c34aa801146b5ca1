package dev.steward.storage;

class MemoryStorageTest extends StorageContract {
    @Override
    Storage emptyStorage() {
        return new MemoryStorage("memory");
    }
}
