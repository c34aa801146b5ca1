package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.steward.archive.Slice;
import dev.steward.rows.ValueRange;
import java.util.HexFormat;

/** A slice in {@code rows.json} or in a receipt. It has a proof if it has a hash. The checksum is in hexadecimal. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
record StoredSlice(
        String key,
        long rows,
        long bytes,
        String basis,
        String column,
        String after,
        String upTo,
        String hash,
        String checksum) {
    static StoredSlice of(Slice slice) {
        Slice.Proof proof = slice.proof();
        return proof == null
                ? new StoredSlice(slice.key(), slice.rows(), slice.bytes(), "", "", "", "", "", "")
                : new StoredSlice(
                        slice.key(),
                        slice.rows(),
                        slice.bytes(),
                        proof.basis(),
                        proof.column(),
                        requireNonNullElse(proof.range().after(), ""),
                        requireNonNullElse(proof.range().upTo(), ""),
                        proof.hash(),
                        HexFormat.of().toHexDigits(proof.checksum()));
    }

    Slice toSlice() {
        var range = new ValueRange(after.isEmpty() ? null : after, upTo.isEmpty() ? null : upTo);
        Slice.Proof proof = hash.isEmpty()
                ? null
                : new Slice.Proof(basis, column, range, hash, HexFormat.fromHexDigitsToLong(checksum));
        return new Slice(key, rows, bytes, proof);
    }
}
