//! The manual's recipes for shards, under GNU parallel and under a Slurm of the test's own on 127.0.0.1.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use crate::folder::{self, Folder, Ran};

/// The block of shell commands in the manual that has this text, on a board that takes no time.
fn recipe(text: &str) -> String {
    let blocks = include_str!("../../docs/scale.md").split("```sh\n").skip(1);
    let block = blocks.filter_map(|rest| rest.split("```").next()).find(|block| block.contains(text));
    block.unwrap().replace("n=18", "n=10")
}

/// Its `puz` waits for ever in shard 3 while there is a file `hold`, and fails in it while there is one called `fail`.
fn workplace() -> Folder {
    let folder = folder::with(&["queens"]);
    let puz = env!("CARGO_BIN_EXE_puz");
    let trouble = "if [ -e hold ]; then touch held; sleep 600; elif [ -e fail ]; then exit 9; fi";
    folder.write("bin/puz", format!("#!/bin/sh\ncase \"$*\" in *'shard 3/'*) {trouble};; esac\nexec '{puz}' \"$@\"\n"));
    fs::set_permissions(folder.path("bin/puz"), fs::Permissions::from_mode(0o755)).unwrap();
    folder
}

fn shell(folder: &Folder, script: &str) -> Command {
    let path = format!("{}:{}:/usr/sbin", folder.path("bin").display(), env::var("PATH").unwrap());
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(folder.path("")).stdin(Stdio::null());
    command.env("PATH", path).env("PARALLEL_HOME", folder.path("")).env("SLURM_CONF", folder.path("slurm.conf"));
    command
}

fn run(folder: &Folder, script: &str) -> Ran {
    shell(folder, script).output().unwrap().into()
}

fn has(folder: &Folder, what: &str, probe: &str) -> bool {
    folder::may_test(what, run(folder, probe).code == Some(0))
}

#[test]
fn gnu_parallel_runs_the_shards_and_resumes_those_that_failed() {
    let folder = workplace();
    if !has(&folder, "GNU parallel", "parallel --version | grep -q GNU") {
        return;
    }
    folder.write("hosts", ":\n");
    folder.write("fail", "");
    run(&folder, &recipe("parallel")).exits(2).tells("1 shard of 8 has no result: 3");
    fs::remove_file(folder.path("fail")).unwrap();
    run(&folder, &recipe("parallel")).exits(0).prints("counted: 724 solutions\n");
    assert_eq!(folder.read("shards.jsonl").lines().count(), 8);
}

/// It is ended when it is dropped.
struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn wait_for(folder: &Folder, condition: &str) {
    let began = Instant::now();
    while run(folder, condition).code != Some(0) {
        assert!(began.elapsed() < Duration::from_secs(120), "{condition}\n{}", run(folder, "tail *.log").out);
        thread::sleep(Duration::from_millis(100));
    }
}

fn start_slurm(folder: &Folder) -> [Daemon; 3] {
    let start = |command: &str| {
        let log = command.split(' ').next().unwrap();
        Daemon(shell(folder, &format!("exec {command} >{log}.log 2>&1")).spawn().unwrap())
    };
    let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [controller_port, node_port] = listeners.map(|listener| listener.local_addr().unwrap().port());
    let [user, host] = ["id -un", "hostname -s"].map(|command| run(folder, command).out.trim().to_owned());
    let home = folder.path("slurm").display().to_string();
    folder.write("slurm/munge.key", [7; 128]);
    let configuration = format!(
        "ClusterName=puz
        SlurmctldHost={host}(127.0.0.1)
        SlurmctldPort={controller_port}
        SlurmdPort={node_port}
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
        SlurmUser={user}
        SlurmdUser={user}
        AuthInfo=socket={home}/munge.socket
        StateSaveLocation={home}
        SlurmdSpoolDir={home}/spool
        SlurmctldPidFile={home}/slurmctld.pid
        SlurmdPidFile={home}/slurmd.pid
        ProctrackType=proctrack/linuxproc
        TaskPlugin=task/none
        MpiDefault=none
        MailProg=/bin/true
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU
        SchedulerParameters=batch_sched_delay=0,sched_interval=1
        SlurmdParameters=config_overrides
        NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=32 RealMemory=100000
        PartitionName=all Nodes=node Default=YES State=UP\n"
    );
    folder.write("slurm.conf", configuration.replace("\n        ", "\n"));
    let files = ["socket=munge.socket", "key-file=munge.key", "pid-file=munge.pid", "seed-file=munge.seed"];
    let files = files.map(|file| format!("--{}", file.replace('=', &format!("={home}/")))).join(" ");
    let munge = start(&format!("munged --foreground --force {files}"));
    wait_for(folder, "test -S slurm/munge.socket");
    let daemons = [start("slurmd -D -N node"), start("slurmctld -D"), munge];
    wait_for(folder, "sinfo --noheader --format=%t | grep -qx idle");
    daemons
}

#[test]
fn a_slurm_array_runs_the_shards_and_one_that_was_killed_is_run_again() {
    let folder = workplace();
    if !has(&folder, "Slurm", "command -v slurmctld && command -v slurmd && command -v sbatch && command -v munged") {
        return;
    }
    let _daemons = start_slurm(&folder);
    folder.write("shards.sh", recipe("#SBATCH"));
    folder.write("hold", "");
    let first =
        shell(&folder, &recipe("sbatch --wait shards.sh")).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    wait_for(&folder, "test -e held");
    run(&folder, "scancel \"$(squeue --noheader --format=%F | head -n 1)_3\"").exits(0);
    Ran::from(first.unwrap().wait_with_output().unwrap()).exits(2).tells("1 shard of 8 has no result: 3");
    fs::remove_file(folder.path("hold")).unwrap();
    run(&folder, &recipe("--array=3")).exits(0).says("counted: 724 solutions\n");
}
