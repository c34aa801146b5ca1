package dev.steward.archive.clickhouse;

import dev.steward.archive.files.MalformedFile;
import dev.steward.profile.Secret;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import net.lingala.zip4j.crypto.AESDecrypter;
import net.lingala.zip4j.exception.ZipException;
import net.lingala.zip4j.model.AESExtraDataRecord;
import net.lingala.zip4j.model.enums.AesKeyStrength;

/** Decrypts one member of a zip that has WinZip's AES encryption, and checks its authentication code at the end. */
final class AesStream extends InputStream {
    private static final int VERIFIER_LENGTH = 2;
    private static final int CODE_LENGTH = 10;
    /** The library needs whole AES blocks in every piece but the last. */
    private static final int PIECE = 1 << 16;

    /** The password does not fit the member, or the member's first bytes are damaged. */
    static final class WrongPassword extends IOException {}

    private final InputStream in;
    private final AESDecrypter decrypter;
    private long left;
    private InputStream piece = InputStream.nullInputStream();

    AesStream(InputStream in, ZipDirectory.Member member, Secret password) throws IOException {
        this.in = in;
        AesKeyStrength strength = AesKeyStrength.getAesKeyStrengthFromRawCode(member.aesStrength());
        if (strength == null) {
            throw new MalformedFile("is encrypted, but not with AES as a server does it");
        }
        var parameters = new AESExtraDataRecord();
        parameters.setAesKeyStrength(strength);
        byte[] salt = ZipDirectory.next(in, strength.getSaltLength()).array();
        byte[] verifier = ZipDirectory.next(in, VERIFIER_LENGTH).array();
        left = member.storedSize() - salt.length - VERIFIER_LENGTH - CODE_LENGTH;
        try {
            decrypter = new AESDecrypter(parameters, password.reveal().toCharArray(), salt, verifier, true);
        } catch (ZipException refused) {
            throw new WrongPassword();
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (piece.available() == 0 && left > 0) {
            byte[] bytes = ZipDirectory.next(in, (int) Math.min(left, PIECE)).array();
            decrypter.decryptData(bytes, 0, bytes.length);
            left -= bytes.length;
            if (left == 0
                    && !MessageDigest.isEqual(
                            ZipDirectory.next(in, CODE_LENGTH).array(),
                            Arrays.copyOf(decrypter.getCalculatedAuthenticationBytes(0), CODE_LENGTH))) {
                throw new MalformedFile("does not have the authentication code that the zip gives");
            }
            piece = new ByteArrayInputStream(bytes);
        }
        return piece.read(into, offset, length);
    }
}
