package dev.rivumi.sandbox.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.local.CgroupFinder.Cgroup;
import dev.rivumi.sandbox.local.CgroupFinder.Controller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The layouts that this machine does not have, as plain files. LimitsTest tries the one that it has. */
class CgroupFinderTest {
    @TempDir
    Path top;

    @Test
    void inVersion2ASandboxBecomesASiblingInADelegatedCgroup() throws IOException {
        Path service = unified("system.slice/app.service", "memory pids", "cpu memory pids");
        unified("system.slice/app.service/main", "", "memory pids");

        Map<Controller, Cgroup> parents = find("0::/system.slice/app.service/main", null);

        assertThat(parents).hasSize(3).containsValue(new Cgroup(service, true));
        assertThat(service.resolve("cgroup.subtree_control")).hasContent("+cpu");

        SandboxCgroups limits = new SandboxCgroups(parents, "box");
        limits.create(SandboxSpec.builder()
                .memoryBytes(64 << 20)
                .maxProcesses(50)
                .cpus(0.5)
                .build());
        assertThat(limits.joinFiles()).containsExactly(service.resolve("box/cgroup.procs"));
        assertThat(limits.oomCounter()).isEqualTo(service.resolve("box/memory.events"));
        assertThat(service.resolve("box/memory.max")).hasContent("67108864");
        assertThat(service.resolve("box/pids.max")).hasContent("52");
        assertThat(service.resolve("box/cpu.max")).hasContent("50000 100000");
    }

    @Test
    void aSliceIsUsedAsItIsAndNeverChanged() throws IOException {
        Path slice = unified("app.slice", "memory pids", "cpu memory pids");
        unified("app.slice/terminal.scope", "", "memory pids");

        assertThat(find("0::/app.slice/terminal.scope", null)).containsOnlyKeys(Controller.MEMORY, Controller.PIDS);
        assertThat(slice.resolve("cgroup.subtree_control")).hasContent("memory pids");
    }

    @Test
    void aContainersOwnCgroupHoldsProcessesAndSoGivesNoLimit() throws IOException {
        Path own = unified("", "", "cpu memory pids");
        Files.writeString(own.resolve("cgroup.procs"), "1\n");

        assertThat(find("0::/", null)).isEmpty();
        assertThat(find("0::/", own)).isEmpty();
        assertThat(own.resolve("cgroup.subtree_control")).isEmptyFile();
    }

    @Test
    void theMachinesRootCgroupCanHaveChildren() throws IOException {
        Path root = unified("", "cpu memory pids", "cpu memory pids");
        Files.delete(root.resolve("cgroup.type"));

        assertThat(find("0::/", null)).hasSize(3).containsValue(new Cgroup(root, true));
    }

    @Test
    void inVersion1ASandboxIsAChildInEachHierarchyThatIsMounted() throws IOException {
        Path cpu = Files.createDirectories(top.resolve("cpu,cpuacct/job"));

        assertThat(find("4:memory:/elsewhere\n2:cpu,cpuacct:/docker/abc/job\n0::/", null))
                .isEqualTo(Map.of(Controller.CPU, new Cgroup(cpu, false)));
    }

    @Test
    void aConfiguredCgroupThatIsNotOneIsRefused() {
        LocalSandboxes.assertFails(Kind.UNAVAILABLE, "'cgroup' setting", () -> find("0::/", top));
    }

    private Path unified(String path, String enabled, String available) throws IOException {
        Path folder = Files.createDirectories(top.resolve("v 2").resolve(path));
        Files.writeString(folder.resolve("cgroup.subtree_control"), enabled);
        Files.writeString(folder.resolve("cgroup.controllers"), available + "\n");
        Files.writeString(folder.resolve("cgroup.type"), "domain\n");
        Files.writeString(folder.resolve("cgroup.procs"), "");
        return folder;
    }

    private Map<Controller, Cgroup> find(String memberships, Path configured) throws IOException {
        Files.writeString(top.resolve("cgroup"), memberships);
        Files.writeString(
                top.resolve("mountinfo"),
                "30 20 0:26 / " + top + "/v\\0402 rw shared:4 - cgroup2 cgroup2 rw\n" + "31 20 0:27 /docker/abc " + top
                        + "/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n");
        return CgroupFinder.findParents(top, configured);
    }
}
