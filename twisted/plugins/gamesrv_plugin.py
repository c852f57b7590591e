from twisted.application.service import ServiceMaker

gamesrv = ServiceMaker("gamesrv", "gamesrv.tap", "A multiplayer game server.", "gamesrv")
