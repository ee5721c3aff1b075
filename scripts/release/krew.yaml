# A template. krew.sh fills in what stands between at signs; an archive's name becomes its checksum.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: mwrs
spec:
  version: "@TAG@"
  homepage: "@REPOSITORY_URL@"
  shortDescription: Plan and explain multi-cluster rollouts
  description: |
    Shows what a multi-cluster rollout does next, what a merge will do, and why
    a rollout is stuck. It knows Open Cluster Management, Fleet, Karmada,
    Cluster API and Gardener. It never writes to a cluster.
  platforms:
    - selector:
        matchLabels: {os: linux, arch: amd64}
      uri: "@REPOSITORY_URL@/releases/download/@TAG@/mwrs-x86_64-unknown-linux-musl.tar.gz"
      sha256: "@mwrs-x86_64-unknown-linux-musl.tar.gz@"
      files: [{from: "*/mwrs", to: .}, {from: "*/LICENSE", to: .}]
      bin: mwrs
    - selector:
        matchLabels: {os: linux, arch: arm64}
      uri: "@REPOSITORY_URL@/releases/download/@TAG@/mwrs-aarch64-unknown-linux-musl.tar.gz"
      sha256: "@mwrs-aarch64-unknown-linux-musl.tar.gz@"
      files: [{from: "*/mwrs", to: .}, {from: "*/LICENSE", to: .}]
      bin: mwrs
    - selector:
        matchLabels: {os: darwin, arch: amd64}
      uri: "@REPOSITORY_URL@/releases/download/@TAG@/mwrs-x86_64-apple-darwin.tar.gz"
      sha256: "@mwrs-x86_64-apple-darwin.tar.gz@"
      files: [{from: "*/mwrs", to: .}, {from: "*/LICENSE", to: .}]
      bin: mwrs
    - selector:
        matchLabels: {os: darwin, arch: arm64}
      uri: "@REPOSITORY_URL@/releases/download/@TAG@/mwrs-aarch64-apple-darwin.tar.gz"
      sha256: "@mwrs-aarch64-apple-darwin.tar.gz@"
      files: [{from: "*/mwrs", to: .}, {from: "*/LICENSE", to: .}]
      bin: mwrs
    - selector:
        matchLabels: {os: windows, arch: amd64}
      uri: "@REPOSITORY_URL@/releases/download/@TAG@/mwrs-x86_64-pc-windows-msvc.zip"
      sha256: "@mwrs-x86_64-pc-windows-msvc.zip@"
      files: [{from: "*/mwrs.exe", to: .}, {from: "*/LICENSE", to: .}]
      bin: mwrs.exe
