package dev.steward.keychain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.WString;
import com.sun.jna.ptr.PointerByReference;
import dev.steward.job.Job;
import dev.steward.profile.Keychain;
import dev.steward.profile.Secret;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Windows' Credential Manager. It is unlocked by logging on. */
record WindowsCredentials(Advapi advapi) implements Keychain {
    private static final int GENERIC = 1;
    private static final int KEPT_ON_THIS_MACHINE = 2;
    private static final int NOT_FOUND = 1168;
    private static final int NO_LOGON_SESSION = 1312;
    private static final int LONGEST_COMMENT = 255;

    interface Advapi extends Library {
        boolean CredReadW(WString target, int type, int flags, PointerByReference credential);

        boolean CredWriteW(Credential credential, int flags);

        boolean CredDeleteW(WString target, int type, int flags);

        void CredFree(Pointer credential);
    }

    /** {@code CREDENTIALW} */
    @Structure.FieldOrder({
        "flags",
        "type",
        "target",
        "comment",
        "writtenLow",
        "writtenHigh",
        "blobSize",
        "blob",
        "persist",
        "attributeCount",
        "attributes",
        "alias",
        "user"
    })
    public static final class Credential extends Structure {
        public int flags;
        public int type;
        public @Nullable WString target;
        public @Nullable WString comment;
        public int writtenLow;
        public int writtenHigh;
        public int blobSize;
        public @Nullable Pointer blob;
        public int persist;
        public int attributeCount;
        public @Nullable Pointer attributes;
        public @Nullable WString alias;
        public @Nullable WString user;

        public Credential() {}

        Credential(Pointer memory) {
            super(memory);
        }
    }

    static Keychain load() {
        return new WindowsCredentials(Native.load("Advapi32", Advapi.class));
    }

    @Override
    public void requirePresent(Job job) {
        read("none", job);
    }

    @Override
    public Optional<Secret> read(String id, Job job) {
        var found = new PointerByReference();
        if (!succeeded(advapi.CredReadW(targetOf(id), GENERIC, 0, found))) {
            return Optional.empty();
        }
        try {
            var credential = new Credential(found.getValue());
            credential.read();
            return Optional.ofNullable(credential.blob)
                    .map(blob -> new Secret(new String(blob.getByteArray(0, credential.blobSize), UTF_8)));
        } finally {
            advapi.CredFree(found.getValue());
        }
    }

    @Override
    public void write(String id, String label, Secret secret, Job job) {
        byte[] bytes = secret.reveal().getBytes(UTF_8);
        try (var blob = new Memory(bytes.length + 1L)) {
            blob.write(0, bytes, 0, bytes.length);
            var credential = new Credential();
            credential.type = GENERIC;
            credential.target = targetOf(id);
            credential.comment = new WString(label.substring(0, Math.min(label.length(), LONGEST_COMMENT)));
            credential.user = new WString("Steward");
            credential.blobSize = bytes.length;
            credential.blob = blob;
            credential.persist = KEPT_ON_THIS_MACHINE;
            if (!succeeded(advapi.CredWriteW(credential, 0))) {
                throw Shut.failed("Windows error " + NOT_FOUND);
            }
        }
    }

    @Override
    public void delete(String id, Job job) {
        succeeded(advapi.CredDeleteW(targetOf(id), GENERIC, 0));
    }

    private static WString targetOf(String id) {
        return new WString(SystemKeychain.SERVICE + "/" + id);
    }

    /** False only for "not found". */
    private static boolean succeeded(boolean result) {
        int error = Native.getLastError();
        if (!result && error != NOT_FOUND) {
            throw error == NO_LOGON_SESSION
                    ? Shut.absent("this kind of logon has no credentials")
                    : Shut.failed("Windows error " + error);
        }
        return result;
    }
}
