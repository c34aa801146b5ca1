package dev.steward.keychain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.PointerByReference;
import dev.steward.job.Blocking;
import dev.steward.job.Job;
import dev.steward.profile.Keychain;
import dev.steward.profile.Secret;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The login keychain of macOS, through Security.framework. */
record MacKeychain(Security security) implements Keychain {
    private static final int NOT_FOUND = -25300;
    /** The user cancelled, the password was wrong, or nobody can be asked. */
    private static final List<Integer> LOCKED = List.of(-128, -25293, -25308);

    private static final List<Integer> ABSENT = List.of(-25291, -25294, -25307);
    private static final byte[] SERVICE = SystemKeychain.SERVICE.getBytes(UTF_8);

    /** The framework's functions, and one of CoreFoundation, which it links to. A null keychain is the default one. */
    interface Security extends Library {
        int SecKeychainFindGenericPassword(
                @Nullable Pointer keychain,
                int serviceLength,
                byte[] service,
                int accountLength,
                byte[] account,
                @Nullable IntByReference length,
                @Nullable PointerByReference data,
                @Nullable PointerByReference item);

        int SecKeychainAddGenericPassword(
                @Nullable Pointer keychain,
                int serviceLength,
                byte[] service,
                int accountLength,
                byte[] account,
                int length,
                byte[] data,
                @Nullable PointerByReference item);

        int SecKeychainItemFreeContent(@Nullable Pointer attributes, Pointer data);

        int SecKeychainItemDelete(Pointer item);

        int SecKeychainCopyDefault(PointerByReference keychain);

        void CFRelease(Pointer object);
    }

    static Keychain load() {
        return new MacKeychain(Native.load("Security", Security.class));
    }

    @Override
    public void requirePresent(Job job) {
        var keychain = new PointerByReference();
        check(security.SecKeychainCopyDefault(keychain));
        security.CFRelease(keychain.getValue());
    }

    @Override
    public Optional<Secret> read(String id, Job job) {
        var length = new IntByReference();
        var data = new PointerByReference();
        if (!find(id, length, data, null, job)) {
            return Optional.empty();
        }
        var secret = new Secret(new String(data.getValue().getByteArray(0, length.getValue()), UTF_8));
        security.SecKeychainItemFreeContent(null, data.getValue());
        return Optional.of(secret);
    }

    /** This call takes no label, so Keychain Access lists the secret under the service's name. */
    @Override
    public void write(String id, String label, Secret secret, Job job) {
        delete(id, job);
        byte[] account = id.getBytes(UTF_8);
        byte[] data = secret.reveal().getBytes(UTF_8);
        check(Blocking.call(
                job,
                () -> security.SecKeychainAddGenericPassword(
                        null, SERVICE.length, SERVICE, account.length, account, data.length, data, null)));
    }

    @Override
    public void delete(String id, Job job) {
        var item = new PointerByReference();
        if (find(id, null, null, item, job)) {
            int status = Blocking.call(job, () -> security.SecKeychainItemDelete(item.getValue()));
            security.CFRelease(item.getValue());
            check(status);
        }
    }

    private boolean find(
            String id,
            @Nullable IntByReference length,
            @Nullable PointerByReference data,
            @Nullable PointerByReference item,
            Job job) {
        byte[] account = id.getBytes(UTF_8);
        int status = Blocking.call(
                job,
                () -> security.SecKeychainFindGenericPassword(
                        null, SERVICE.length, SERVICE, account.length, account, length, data, item));
        if (status != NOT_FOUND) {
            check(status);
        }
        return status != NOT_FOUND;
    }

    private static void check(int status) {
        if (status != 0) {
            throw LOCKED.contains(status)
                    ? Shut.locked("OSStatus " + status)
                    : ABSENT.contains(status)
                            ? Shut.absent("this user has no login keychain")
                            : Shut.failed("OSStatus " + status);
        }
    }
}
