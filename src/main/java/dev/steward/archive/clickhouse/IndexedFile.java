package dev.steward.archive.clickhouse;

/**
 * One entry of an index. An index may have millions, so entries share the text of their folder.
 *
 * @param inBase the beginning of the file that the base holds; it may be nothing, or the whole file
 * @param dataFile where the rest is stored; empty if it is stored under the file's own name
 */
record IndexedFile(
        String folder, String leaf, Fingerprint whole, Fingerprint inBase, String dataFile, boolean encryptedByDisk) {
    String name() {
        return folder + leaf;
    }

    long size() {
        return whole.size();
    }

    String storedName() {
        return dataFile.isEmpty() ? name() : dataFile;
    }

    long storedSize() {
        return whole.size() - inBase.size();
    }
}
