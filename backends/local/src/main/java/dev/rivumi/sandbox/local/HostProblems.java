package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.util.List;
import java.util.Optional;

/** Why the backend does not work on this machine, and what to do about it. */
final class HostProblems {
    private static final String APPARMOR = "Have an administrator load the profile that lets bubblewrap alone use them:"
            + " apt-get install apparmor-profiles, copy /usr/share/apparmor/extra-profiles/bwrap-userns-restrict to"
            + " /etc/apparmor.d, and run apparmor_parser -r on the copy. It affects every program that uses"
            + " bubblewrap, including Flatpak.";

    private record Symptom(List<String> signs, String reason, String remedy) {}

    private static final List<Symptom> SYMPTOMS = List.of(
            new Symptom(
                    List.of("RTM_NEWADDR", "RTM_NEWLINK", "setting up uid map: Permission denied"),
                    "AppArmor keeps bubblewrap from using user namespaces, as it does by default on Ubuntu 24.04.",
                    APPARMOR),
            new Symptom(
                    List.of("Unknown option"),
                    "This bubblewrap is too old.",
                    "Install bubblewrap 0.8 or newer, and name it in the 'bwrap' setting if it is not the system's."),
            new Symptom(
                    List.of("setuid"),
                    "This bubblewrap is setuid, and so cannot cap a workspace.",
                    "Install one that is not, and allow unprivileged user namespaces."),
            new Symptom(
                    List.of("new namespace", "user namespace", "mount proc", "max_user_namespaces", "make / slave"),
                    "User namespaces are blocked here.",
                    "Set the sysctls user.max_user_namespaces and, where it exists, kernel.unprivileged_userns_clone"
                            + " above 0. Inside a container, use the docker or kubernetes backend instead."),
            new Symptom(
                    List.of("cannot change", "cannot drop"),
                    "This process is root but cannot switch to the sandbox's user.",
                    "Run it as an ordinary user, or give the 'uid' setting an id that exists in its user namespace."));

    private HostProblems() {}

    /** Recognises what bubblewrap or the launcher printed when a sandbox did not start. */
    static Optional<SandboxException> recognise(String printed) {
        return SYMPTOMS.stream()
                .filter(symptom -> symptom.signs().stream().anyMatch(printed::contains))
                .findFirst()
                .map(symptom -> SandboxException.unavailable(
                        symptom.reason() + " It said: \"" + SandboxTexts.quote(printed, 2_000) + "\".",
                        symptom.remedy()));
    }
}
