"""English phrases that steer a meeting, a talk or a show, grouped by their role.

A model learns weights for the roles, and not for the single phrases.
"""

from segkit_plugins.languages.phrases import phrases

TRANSITIONS = {
    "move": phrases("""
        move|moving on|onto|along|ahead; let's|we'll|gonna move|jump|switch|turn|proceed|shift
        move|moving|turn|turning|jump|jumping|switch|switching|go|going|on|onto to? the|our|my next
        next up|item|topic|subject|point|section|segment|agenda|on|we|is|one|thing|part|question
        next speaker|presentation|story|let's|i|step|issue|chapter|slide; up next; moving|turning to
        brings|takes|leads us|me to|into
        switch|switching|shift|shifting|change|changing gears|topic
        switch|switching|change|changing topics|subjects; change|changing the subject|topic; segue
        okay|ok|alright|right|so|and|cool|great next; last but not least
        last|final item|topic|thing
        another|different|new|other|second|third|separate topic|item|subject; lastly; and|so finally
        now let's|for|onto|we'll; now on to; now we come|have|turn|move; on to the
        first up|item|topic
    """),
    "announce": phrases("""
        let's talk|start|begin|discuss|look|get|go|do|dive|kick|hear|take|continue|wrap
        want|wanted|like|going to talk|discuss|mention|bring|share|show|cover|raise|present|touch
        wanna|gonna|i'll|we'll talk|discuss|mention|share|show|cover|present|start|begin
        shall|should|can we talk|discuss|start|begin|move|go|do; get started; kick off|things|it
        start|starting|begin with; other|another|second|third|first thing; one more|other|last thing
        speaking of; by the way; what|how about; tell us|me about; in other news; now i|we|that
        okay|ok|alright|right now; before we; while we're; first of all; in terms of; regarding
    """),
    "agenda": phrases("""
        agenda; item; items; topic; topics; update; updates; presentation; section; announcement
        announcements; other business; minutes of; on the|my|our list; demo; report; recap; sponsor
    """),
    "invite": phrases("""
        do you want|wanna; would you like; you want to give|talk|start|go|share|take|present
        can|could you give|talk|tell|walk|share|take|present|update; over to; hand it|over; go ahead
        take it away; the floor; your turn; you're up|next; who wants; anyone|anybody want|wants
        we have; we've got; share|sharing my|your screen; see my screen; welcome
        walk|take us through
    """),
    "wrap": phrases("""
        anything|anyone|anybody else; any other|more|further|final|last|questions|comments|thoughts
        any objections|concerns; other|more|further|no questions|comments|thoughts; if not
        nothing else
        that's it|all|everything; that's about|pretty|basically it|much; that is it|all
        that was it|all
        that covers|concludes|wraps; wrap up; wrapping up; sounds good; for now; we're done; anyway
        anyways; going once; follow up; offline; async; leave it there|at; so much for
        if there's no
    """),
    "thanks": phrases(
        "thanks; thank you; great; cool; awesome; perfect; excellent; alright; all right"
    ),
}
