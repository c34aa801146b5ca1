package dev.steward.ui.ingest;

import dev.steward.ingest.access.AccountPurpose;
import dev.steward.ingest.access.UserCheck;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ConnectedDialog;
import dev.steward.ui.screen.ScreenContext;

/** The grants and settings that an existing user lacks, and the statements that would add them. */
public final class UserCheckViewModel extends ConnectedDialog {
    final String title;
    final Loadable<UserCheck> check = untilDismissed(loadable());

    UserCheckViewModel(ScreenContext context, String user, AccountPurpose purpose) {
        super(context);
        title = Messages.of("userCheck.checkUser", user);
        check.load(job -> UserCheck.of(user, purpose, context.session(job)));
    }
}
