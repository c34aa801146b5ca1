package dev.steward.ui.ingest;

import dev.steward.ingest.access.AccountPurpose;
import dev.steward.ingest.access.UserCheck;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ScreenContext;

/** The grants and settings that an existing user lacks, and the statements that would add them. */
public final class UserCheckViewModel extends DialogModel {

    private final String user;
    private final Loadable<UserCheck> check;

    UserCheckViewModel(ScreenContext context, String user, AccountPurpose purpose) {
        this.user = user;
        check = untilDismissed(context.loadable());
        check.load(job -> UserCheck.of(user, purpose, context.session(job)));
    }

    public String title() {
        return Messages.of("userCheck.checkUser", user);
    }

    public Loadable<UserCheck> check() {
        return check;
    }
}
