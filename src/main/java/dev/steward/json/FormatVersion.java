package dev.steward.json;

/** The one field that every version of a stored file has. It is read first, because a newer file may not fit today's records. */
public record FormatVersion(long format) {
    public static long of(String json) {
        return JsonRecords.read(json, FormatVersion.class).format();
    }
}
