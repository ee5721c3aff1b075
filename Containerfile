FROM rust:1.95-alpine AS build
RUN apk add --no-cache make musl-dev perl
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM alpine:3.22
# --since runs git, and --render runs bash.
RUN apk add --no-cache bash ca-certificates git
COPY --from=build /src/target/release/mwrs /usr/local/bin/mwrs
COPY LICENSE /usr/share/licenses/mwrs/LICENSE
USER 65532:65532
WORKDIR /work
ENTRYPOINT ["mwrs"]
CMD ["--help"]
