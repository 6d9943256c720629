# The default target plays Crafter and serves the web HUD. `--target minecraft` adds Node.
FROM python:3.11-slim-bookworm AS build
# For bomb matches: --build-arg PACKAGE=".[gptnt]"
ARG PACKAGE=.
ENV UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy
RUN pip install --quiet uv
WORKDIR /src
COPY pyproject.toml README.md ./
COPY statecharts statecharts
COPY jevplayer_fsm jevplayer_fsm
RUN uv venv --python python /opt/jevplayer && uv pip install --python /opt/jevplayer "$PACKAGE"

FROM python:3.11-slim-bookworm AS base
# A named volume takes its owner from the folder that it is mounted on.
RUN useradd --create-home --uid 1000 player && install -d -o player -g player /data /data/runs
COPY --from=build /opt/jevplayer /opt/jevplayer
ENV PATH=/opt/jevplayer/bin:$PATH
WORKDIR /data
USER 1000
ENTRYPOINT ["jevplayer"]
CMD ["serve", "--play", "crafter"]

FROM node:22-bookworm-slim AS node

FROM base AS minecraft
COPY --from=node /usr/local /opt/node
ENV PATH=$PATH:/opt/node/bin
RUN python -m jevplayer_fsm.worlds.minecraft.body.mineflayer.install && rm -rf /home/player/.npm
CMD ["serve", "--play", "minecraft"]

FROM base AS player
