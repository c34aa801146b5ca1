package dev.steward.storage;

class MemoryStorageTest extends StorageContract {
    @Override
    protected Storage emptyStorage() {
        return new MemoryStorage("memory");
    }
}
