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

# The tabs' names, from left to right.
tabs() {
    sed -nE 's/^    \("(\w+)", \w+::create\),$/\1/p' examples/playground/src/tabs/mod.rs
}

open_tab() {
    local number
    number=$(tabs | grep -nx "$1" | cut -d: -f1)
    tap $((98 * number - 48)) 16
    visited+=("$1")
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
    pictures=$1 pause=$2 visited=(Asteroids)
    expect 'Asteroids: Level 1, 0 points. 100% of the liquid is left, and 0% is home'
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
    expect 'Level 1 won, 1,[0-9]{3} points'
    tap 75 122
    expect 'Level 1, 0 points. 100% of the liquid is left, and 0% is home'

    open_tab Ferrofluid
    expect 'Ferrofluid: [0-9,]+ particles, gathered at the centre'
    drag 685 400 850 400
    expect 'gathered [1-9][0-9] cm right'
    look ferrofluid 200x100+640+270 'r<0.4' 40

    open_tab Fluid
    expect 'Fluid: Dye fills [1-9][0-9]?% .* peg is at the centre'
    drag 550 250 1000 450
    look fluid 450x200+550+250 'max(r,max(g,b))>0.45' 4
    drag 395 352 395 250
    expect 'peg is [3-6][0-9] cm above'

    open_tab Fog
    expect 'Fog: The puppy is at the centre'
    tap 850 440
    expect 'puppy is [1-4]\.[0-9] m right of centre, in [0-6]?[0-9]% fog'
    look fog 300x100+450+300 'r+g+b>0.8' 30

    open_tab Bubbles
    expect 'Bubbles: The animal is 0% clean'
    look bubbles 160x50+540+300 'b>0.7' 40
    drag 480 330 760 330
    expect 'is [1-9][0-9]% clean'

    open_tab Deform
    expect 'Deform: Bent 0% by 0 emitters'
    tap 32 306
    expect 'Bent [1-9][0-9]*% by 1 emitter'
    look deform 300x300+535+200 'r>2*b&&r>1.5*g' 5
    drag 685 355 1090 45
    expect 'Bent 0% by 1 emitter'
    tap 25 49
    expect 'Bent [1-9][0-9]*% by 1 emitter'
    tap 25 49
    expect 'Bent 0% by 0 emitters'
    tap 85 49
    expect 'by 1 emitter'
    # Add a twist, make a part rigid, allow more triangles, and delete the twist.
    tap 36 330
    expect 'by 2 emitters.* 0 of them rigid'
    tap 640 480
    expect ' [1-9][0-9,]* of them rigid'
    tap 15 133
    expect ' 9,05[4-7] triangles'
    tap 33 426
    expect 'by 1 emitter'

    open_tab Metaballs
    expect 'Metaballs: 20 drops. None is picked'
    drag 900 435 905 437
    expect 'Number 19 is picked'
    look metaballs 500x250+435+250 'r>2*b' 2

    open_tab Level
    expect 'Level: The flashlight points 45 cm left'
    drag 690 490 770 490
    expect 'points [1-9][0-9] cm right'
    look level 200x120+670+420 'b>r&&r>0.6' 3

    open_tab Solids
    expect 'Solids: [1-9][0-9,]{2,} drops of paint. The jets are at the centre'
    look solids 160x200+605+180 'r>3*g' 3
    drag 685 220 800 220
    expect 'jets are [1-9][0-9] cm right'

    open_tab Gas
    expect 'Gas: The source is [1-9][0-9,]{2,} .* hotter .* ball is 1\.2 m right'
    look fire 80x100+645+480 'r>0.8&&r>1.3*b' 20
    drag 800 420 560 420
    expect 'ball is [0-9.]+ c?m left'

    open_tab Liquid
    expect 'Liquid: [67][0-9],[0-9]{3} litres. The animal wades 2\.8 m left'
    look water 300x100+500+480 'b>1.3*r' 30
    drag 530 440 400 500
    expect 'wades (2\.9|[3-5]\.[0-9]) m left'
    tap 185 83
    expect 'Liquid: 260 ml'

    if tabs | grep -vxF "$(printf '%s\n' "${visited[@]}")" >&2; then
        echo "FAIL those tabs were never opened" >&2
        return 1
    fi
}
