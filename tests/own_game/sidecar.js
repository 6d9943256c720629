// The stand-in borrows the sidecar's knowledge of the protocol and of walking.
exports.sidecar = (name) => require(`../../jevplayer_fsm/worlds/minecraft/body/mineflayer/sidecar/${name}`)
