# shellcheck shell=bash
# Plays the playground with real pointer events, on the X display that scripts/hosts has started. Its
# window is 1100x700 in the corner, and its title tells what the GPU last reported.

title() {
    xdotool search --onlyvisible --name '^ferrofx' getwindowname 2>/dev/null || true
}

# Waits until the title matches a regular expression.
expect() {
    local deadline=$((SECONDS + ${FERROFX_PATIENCE:-180}))
    until [[ "$(title)" =~ $1 ]]; do
        if ((SECONDS > deadline)); then
            import -window root "$pictures-failure.png"
            echo "FAIL expected '$1', and the title is '$(title)'" >&2
            return 1
        fi
        sleep 0.3
    done
    echo "ok   $(title)"
}

# A software adapter takes its time over a frame, and egui needs one between these events.
tap() {
    xdotool mousemove "$1" "$2" sleep "$pause" click 1 sleep "$pause"
}

drag() {
    xdotool mousemove "$1" "$2" sleep "$pause" mousedown 1 sleep "$pause" \
        mousemove $((($1 + $3) / 2)) $((($2 + $4) / 2)) sleep "$pause" \
        mousemove "$3" "$4" sleep "$pause" mouseup 1 sleep "$pause"
}

open_tab() {
    tap $((50 + 98 * $1)) 16
}

# Waits until enough pixels of a rectangle meet an ImageMagick expression, and keeps the screenshot.
# A browser's canvas can be many seconds behind its title.
look() {
    local name=$1 rectangle=$2 condition=$3 least=$4 share=-1 deadline=$((SECONDS + ${FERROFX_PATIENCE:-180}))
    while ((share < least && SECONDS < deadline)); do
        import -window root "$pictures-$name.png"
        share=$(convert "$pictures-$name.png" -crop "$rectangle" +repage -alpha off -fx "$condition" -format '%[fx:round(100*mean)]' info:)
    done
    echo "     $share% of the $name pixels have $condition (at least $least%)"
    ((share >= least))
}

# The arguments are where screenshots go, and the seconds between events.
play() {
    pictures=$1 pause=$2
    expect 'Asteroids: level 1, 0% home, 100% left, score 0'
    # A browser's page is dark until its first picture, in which the last rock is golden.
    look home 40x40+915+355 'r>2*b' 80
    look asteroids 60x60+405+350 'r+g+b<0.7' 40
    # Save, win the level, and go back to the saved game.
    tap 25 122
    tap 435 380
    tap 685 320
    look crossed 60x60+655+290 'r+g+b<0.7' 40
    tap 685 320
    tap 935 375
    expect 'level 1, .*score 1[0-9]{3}, won'
    tap 75 122
    expect 'level 1, 0% home, 100% left, score 0'

    open_tab 1
    expect 'Magnet: [0-9]+ particles, -?0 cm'
    drag 685 400 850 400
    expect 'particles, [1-9][0-9] cm'
    look magnet 200x100+640+270 'r<0.4' 40

    open_tab 2
    expect 'Fluid: [1-9][0-9]?% dyed, peg 0 cm'
    drag 550 250 1000 450
    look fluid 450x200+550+250 'max(r,max(g,b))>0.45' 4
    drag 395 352 395 250
    expect 'peg [3-6][0-9] cm'

    open_tab 3
    expect 'Fog: .*, 0 cm'
    tap 850 440
    expect 'Fog: [0-6]?[0-9]% fog.*, [1-4][0-9][0-9] cm'
    look fog 300x100+450+300 'r+g+b>0.8' 30

    open_tab 4
    expect 'Bubbles: 0% clean'
    look bubbles 160x50+540+300 'b>0.7' 40
    drag 480 330 760 330
    expect 'Bubbles: [1-9][0-9]% clean'

    open_tab 5
    expect 'Deform: emitters: 0, bent by 0%'
    tap 32 306
    expect 'emitters: 1, bent by [1-9]'
    look deform 300x300+535+200 'r>2*b&&r>1.5*g' 5
    drag 685 355 1090 45
    expect 'emitters: 1, bent by 0%'
    tap 25 49
    expect 'emitters: 1, bent by [1-9]'
    tap 25 49
    expect 'emitters: 0, bent by 0%'
    tap 85 49
    expect 'emitters: 1'
    # Add a twist, make a part rigid, allow more triangles, and delete the twist.
    tap 36 330
    expect 'emitters: 2, .* 0 rigid'
    tap 640 480
    expect ' [1-9][0-9]* rigid'
    tap 15 133
    expect ' 905[4-7] triangles'
    tap 33 426
    expect 'emitters: 1'

    open_tab 6
    expect 'Bodies: 20 bodies, none picked'
    drag 900 435 905 437
    expect 'number 18 picked'
    look bodies 500x250+435+250 'r>2*b' 2

    open_tab 7
    expect 'Level: flashlight at -45 cm'
    drag 690 490 770 490
    expect 'flashlight at [1-9][0-9] cm'
    look level 200x120+670+420 'b>r&&r>0.6' 3

    open_tab 8
    expect 'Solids: [1-9][0-9]{2,} particles, jets at 0 cm'
    look solids 160x200+605+180 'r>3*g' 3
    drag 685 220 800 220
    expect 'jets at [1-9][0-9] cm'

    open_tab 9
    expect 'Gas: [1-9][0-9]{2,} K over the source, ball at 120 cm'
    look fire 80x100+645+480 'r>0.8&&r>1.3*b' 20
    drag 800 420 560 420
    expect 'ball at -[0-9]+ cm'

    open_tab 10
    expect 'Water: [67][0-9]{4} litres, wading at -280 cm'
    look water 300x100+500+480 'b>1.3*r' 30
    drag 530 440 400 500
    expect 'wading at -(29|[3-5][0-9])[0-9] cm'
    tap 145 83
    expect 'Water: 260 ml'
}
