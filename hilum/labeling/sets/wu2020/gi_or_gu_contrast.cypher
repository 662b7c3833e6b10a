// Contrast in the GI or GU tract
// definition: Contrast medium lies in the gut or the urinary tract.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'enteric_contrast'})
RETURN f.id AS finding
